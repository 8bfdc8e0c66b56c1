//! What a pass may write.

use smallvec::SmallVec;

use super::{AnyArray, Array};
use crate::gl::MAX_TARGETS;

/// The arrays that a pass writes, in the order of the kernel's outputs: one `&mut Array` or `&mut AnyArray`, or for multiple
/// render targets a tuple, array, slice or `Vec` of them. That is the order of their `layout(location)`s, or
/// with none, of the source.
pub trait Targets: sealed::Listed {}

impl<T: sealed::Listed + ?Sized> Targets for T {}

pub(super) type TargetList<'a> = SmallVec<[&'a AnyArray; MAX_TARGETS]>;

pub(super) mod sealed {
    #[expect(unnameable_types, reason = "it seals `Targets`")]
    pub trait Listed {
        fn list<'a>(&'a self, list: &mut super::TargetList<'a>);
    }
}
use sealed::Listed;

impl Listed for AnyArray {
    fn list<'a>(&'a self, list: &mut TargetList<'a>) {
        list.push(self);
    }
}

impl<T> Listed for Array<T> {
    fn list<'a>(&'a self, list: &mut TargetList<'a>) {
        list.push(&self.raw);
    }
}

// There is no such impl for `&T`. That omission is what keeps a pass from reading what it writes.
impl<T: Listed + ?Sized> Listed for &mut T {
    fn list<'a>(&'a self, list: &mut TargetList<'a>) {
        (**self).list(list);
    }
}

impl<T: Listed> Listed for [T] {
    fn list<'a>(&'a self, list: &mut TargetList<'a>) {
        self.iter().for_each(|target| target.list(list));
    }
}

impl<T: Listed, const N: usize> Listed for [T; N] {
    fn list<'a>(&'a self, list: &mut TargetList<'a>) {
        self[..].list(list);
    }
}

impl<T: Listed> Listed for Vec<T> {
    fn list<'a>(&'a self, list: &mut TargetList<'a>) {
        self[..].list(list);
    }
}

macro_rules! tuples {
    ($(($($member:ident $place:tt),+))*) => {$(
        impl<$($member: Listed),+> Listed for ($($member,)+) {
            fn list<'a>(&'a self, list: &mut TargetList<'a>) {
                $(self.$place.list(list);)+
            }
        }
    )*};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
