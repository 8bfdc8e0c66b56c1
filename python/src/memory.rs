//! NumPy's memory as slices, so that transfers need no copy.
#![expect(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::slice;

use pyo3::buffer::{Element, PyUntypedBuffer};
use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;

/// The bits of a C-contiguous array, as `T`s of its own items' size. While this lives, Python can neither move nor free
/// them.
///
/// As with NumPy's own functions, it is for the caller not to change an array from another thread during a call.
pub struct Memory<T>(PyUntypedBuffer, PhantomData<T>);

/// The same, to write to. No call takes one together with another `Memory`.
pub struct MemoryMut<T>(Memory<T>);

impl<T: Element> FromPyObject<'_, '_> for Memory<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let buffer = PyUntypedBuffer::get(&object)?;
        let start = buffer.buf_ptr().cast::<T>();
        let is_placed = buffer.len_bytes() == 0 || (start.is_aligned() && !start.is_null());
        match buffer.item_size() == size_of::<T>() && buffer.is_c_contiguous() && is_placed {
            true => Ok(Self(buffer, PhantomData)),
            false => Err(PyBufferError::new_err("the array is not one aligned piece of the right items")),
        }
    }
}

impl<T: Element> FromPyObject<'_, '_> for MemoryMut<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let memory = Memory::<T>::extract(object)?;
        if memory.0.readonly() {
            Err(PyBufferError::new_err("the array is read-only"))
        } else {
            Ok(Self(memory))
        }
    }
}

impl<T: Element> Deref for Memory<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self.0.item_count() {
            0 => &[],
            // SAFETY: `extract` has checked the size and the place of the items, and any bits are a number.
            count => unsafe { slice::from_raw_parts(self.0.buf_ptr().cast(), count) },
        }
    }
}

impl<T: Element> Deref for MemoryMut<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Element> DerefMut for MemoryMut<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self.len() {
            0 => &mut [],
            // SAFETY: as above; and they are writable, and the call has no other slice of them.
            count => unsafe { slice::from_raw_parts_mut(self.0.0.buf_ptr().cast(), count) },
        }
    }
}
