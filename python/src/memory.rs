//! NumPy's memory as slices, so that transfers need no copy. All of the binding's unsafe code is here.
#![expect(unsafe_code)]

use std::ops::{Deref, DerefMut};

use pyo3::buffer::{Element, PyBuffer};
use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;

/// The numbers of a C-contiguous array. While this lives, Python can neither move nor free them.
///
/// As with NumPy's own functions, it is for the caller not to change an array from another thread during a call.
pub struct Memory<T>(PyBuffer<T>);

/// The same, to write to. No call takes one together with a [`Memory`] of the user's.
pub struct MemoryMut<T>(Memory<T>);

impl<T: Element> FromPyObject<'_, '_> for Memory<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        // This checks the type and the alignment.
        let buffer = PyBuffer::get(&object)?;
        if buffer.is_c_contiguous() {
            Ok(Self(buffer))
        } else {
            Err(PyBufferError::new_err("it is not contiguous"))
        }
    }
}

impl<T: Element> FromPyObject<'_, '_> for MemoryMut<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let memory = Memory::<T>::extract(object)?;
        if memory.0.readonly() { Err(PyBufferError::new_err("it is read-only")) } else { Ok(Self(memory)) }
    }
}

impl<T: Element> Deref for Memory<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the buffer holds aligned numbers, of which any bits are valid, for as long as it lives.
        self.0.as_slice_ptr().map_or(&[], |numbers| unsafe { numbers.as_ref() })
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
        // SAFETY: as above; and it is writable, and the call has no other slice of it.
        self.0.0.as_slice_ptr().map_or(&mut [], |mut numbers| unsafe { numbers.as_mut() })
    }
}
