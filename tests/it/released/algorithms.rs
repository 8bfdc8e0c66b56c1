//! The algorithms under `stream`.

use std::ops::{Add, AddAssign};

use quadpass::stream::{Texel, banded, compact, fft, gather, reduce, scan, scatter, sort};
use quadpass::{Array, Backend, Gpu, Pass, Result, Shape, Source, Variant};

fn banded_stencil() {
    const _: &[[i32; 2]] = banded::Stencil::FIVE_POINT;
    const _: &[[i32; 2]] = banded::Stencil::NINE_POINT;
}

fn banded_stencil_new<A: Into<Source>>() {
    let _: fn(&Gpu, A, &[[i32; 2]]) -> Result<banded::Stencil> = banded::Stencil::new;
}

fn banded_stencil_multiply<'a, A: for<'p> FnOnce(&'p mut Pass<'a>) -> &'p mut Pass<'a>>() {
    let _: fn(&'a banded::Stencil, &'a Array<f32>, &mut Array<f32>, A) -> Result<()> =
        banded::Stencil::multiply;
}

fn banded_product() {
    let _ = [banded::Product::Gather, banded::Product::Scatter];
}

fn banded_band_matrix() {
    let _: fn(&banded::Stencil, Shape, banded::Product) -> Result<banded::BandMatrix> =
        banded::BandMatrix::new;
    let _: fn(&mut banded::BandMatrix, &Array<f32>, &mut Array<f32>) -> Result<()> =
        banded::BandMatrix::multiply;
}

fn banded_band_matrix_assemble<'a, A: for<'p> FnOnce(&'p mut Pass<'a>) -> &'p mut Pass<'a>>() {
    let _: fn(&'a mut banded::BandMatrix, A) -> Result<()> = banded::BandMatrix::assemble;
}

fn banded_cpu<A: Fn([usize; 2], [i32; 2]) -> f64 + Sync>() {
    let _: fn(usize, &[[i32; 2]], A, &[f64]) -> Vec<f64> = banded::cpu;
}

fn compact<T: Texel>() {
    let _: fn(&Gpu, Shape, Variant) -> Result<compact::Compact<T>> = compact::Compact::<T>::new;
    let _: fn(&mut compact::Compact<T>, &Array<T>, &Array<u32>, &mut Array<T>) -> Result<usize> =
        compact::Compact::<T>::run;
}

fn compact_cpu<T: Copy>() {
    let _: fn(&[T], &[u32]) -> Vec<T> = compact::cpu::<T>;
}

fn fft_cpu_forward<T: Copy + Into<f64> + Sync>() {
    let _: fn(Shape, &[[T; 2]]) -> Result<Vec<[f64; 2]>> = fft::cpu::forward::<T>;
    let _: fn(Shape, &[[T; 2]]) -> Result<Vec<[f64; 2]>> = fft::cpu::inverse::<T>;
}

fn fft_functions() {
    const _: usize = fft::MAX_LENGTH;
    const _: usize = fft::MAX_PRIME;
    let _: fn(usize) -> Option<usize> = fft::fast_length;
}

fn fft() {
    let _: fn(&Gpu, Shape) -> Result<fft::Fft> = fft::Fft::new;
    let _: fn(&mut fft::Fft, &Array<[f32; 2]>, &mut Array<[f32; 2]>) -> Result<()> = fft::Fft::forward;
    let _: fn(&mut fft::Fft, &Array<[f32; 2]>, &mut Array<[f32; 2]>) -> Result<()> = fft::Fft::inverse;
}

fn gather<T: Texel>() {
    let _: fn(&Gpu) -> Result<gather::Gather<T>> = gather::Gather::<T>::new;
    let _: fn(&gather::Gather<T>, &Array<T>, &Array<u32>, &mut Array<T>) -> Result<()> =
        gather::Gather::<T>::run;
}

fn gather_cpu<T: Copy + Default>() {
    let _: fn(&[T], &[u32]) -> Vec<T> = gather::cpu::<T>;
}

fn reduce_cpu_reduce<T: Copy + Into<f64> + Sync>() {
    let _: fn(reduce::Operation, &[T]) -> f64 = reduce::cpu::reduce::<T>;
}

fn reduce_functions() {
    let _: fn(&[f32], &[f32]) -> f64 = reduce::cpu::dot;
    let _: fn(&Backend, reduce::Operation, &[f32]) -> Result<f64> = reduce::slice;
}

fn reducer<T: Texel>() {
    let _: fn(&Gpu, Variant, reduce::Operation, Shape) -> Result<reduce::Reducer<T>> =
        reduce::Reducer::<T>::new;
    let _: fn(&mut reduce::Reducer<T>, &Array<T>) -> Result<f64> = reduce::Reducer::<T>::total;
    let _: fn(&mut reduce::Reducer<T>, &Array<T>) -> Result<[f64; 4]> = reduce::Reducer::<T>::channels;
    let _: fn(&mut reduce::Reducer<T>, &Array<T>, &Array<T>) -> Result<f64> = reduce::Reducer::<T>::dot;
    let _: for<'s> fn(&'s mut reduce::Reducer<T>, &Array<T>) -> Result<&'s Array<T>> =
        reduce::Reducer::<T>::texel;
}

fn reduce_operation() {
    let _ = [reduce::Operation::Sum, reduce::Operation::Min, reduce::Operation::Max];
}

fn scan<T: Texel>() {
    let _: fn(&Gpu, Shape, Variant) -> Result<scan::Scan<T>> = scan::Scan::<T>::new;
    let _: fn(&mut scan::Scan<T>, &Array<T>, &mut Array<T>) -> Result<()> = scan::Scan::<T>::run;
}

fn scan_functions() {
    let _: fn(&Backend, &[f32]) -> Result<Vec<f32>> = scan::slice;
}

fn scan_cpu<T: Copy + Add<Output = T>, A: IntoIterator<Item = T>>() {
    let _: fn(A) -> Vec<T> = scan::cpu::<T>;
}

fn scatter_shift<T: Texel>() {
    let _: fn(&Gpu) -> Result<scatter::Shift<T>> = scatter::Shift::<T>::new;
    let _: fn(&scatter::Shift<T>, &Array<T>, [i32; 3], scatter::Landing, &mut Array<T>) -> Result<()> =
        scatter::Shift::<T>::run;
}

fn scatter_shift_cpu<T: Copy + AddAssign>() {
    let _: fn(&[T], Shape, [i32; 3], scatter::Landing, &mut [T]) = scatter::shift_cpu::<T>;
    let _: fn(&[T], &[u32], scatter::Landing, &mut [T]) = scatter::cpu::<T>;
}

fn scatter_landing() {
    let _ = [scatter::Landing::Replace, scatter::Landing::Add];
}

fn scatter_method() {
    let _: fn(usize) -> scatter::Method = |reach| scatter::Method::Gather { reach };
    let _: fn(Variant) -> scatter::Method = scatter::Method::Sorted;
    let _ = [scatter::Method::Points];
}

fn scatter<T: Texel>() {
    let _: fn(&Gpu, Shape, scatter::Method) -> Result<scatter::Scatter<T>> = scatter::Scatter::<T>::new;
    let _: fn(
        &mut scatter::Scatter<T>,
        &Array<T>,
        &Array<u32>,
        scatter::Landing,
        &mut Array<T>,
    ) -> Result<()> = scatter::Scatter::<T>::run;
}

fn sort<K: sort::Key>() {
    let _: fn(&Gpu, Shape, Variant) -> Result<sort::Sort<K>> = sort::Sort::<K>::new;
    let _: fn(&mut sort::Sort<K>, &Array<K>, &mut Array<K>, &mut Array<u32>) -> Result<()> =
        sort::Sort::<K>::order;
}

fn sort_pairs<K: sort::Key, V: Texel>() {
    let _: fn(&Gpu, Shape, Variant) -> Result<sort::SortPairs<K, V>> = sort::SortPairs::<K, V>::new;
    let _: fn(&mut sort::SortPairs<K, V>, &Array<K>, &Array<V>, &mut Array<K>, &mut Array<V>) -> Result<()> =
        sort::SortPairs::<K, V>::run;
}

fn sort_slice<K: sort::Key>() {
    let _: fn(&Backend, &[K]) -> Result<(Vec<K>, Vec<u32>)> = sort::slice::<K>;
    let _: fn(&[K]) -> Vec<u32> = sort::cpu::<K>;
}
