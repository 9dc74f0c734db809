//! Vectors whose memory is reused from one batch to the next.
//!
//! The system's allocator returns a large block to the kernel when it is freed. The next batch
//! would then take a page fault for every 4 KB that it writes, and threads would wait for each
//! other in the kernel.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

/// Smaller vectors are not kept, because the allocator already reuses them.
const MIN_SPARE_BYTES: usize = 1 << 16;
/// When the spare vectors exceed this total, the oldest are freed.
const MAX_SPARE_BYTES: usize = 1 << 28;

/// The spare vectors with their sizes in bytes, oldest first. A thread that finds the list locked
/// does without it, so a process that was forked while the lock was held cannot hang.
static SPARE: Mutex<Vec<(Box<dyn Any + Send>, usize)>> = Mutex::new(Vec::new());

/// A vector that leaves the room that it has reserved to a later `Buffer` when it is dropped.
#[derive(Default)]
pub struct Buffer<T: Copy + Send + 'static> {
    items: Vec<T>,
    /// The capacity that `make_room` last gave it. A vector that has grown to another size by
    /// itself is not kept. Nothing would ask for it again, so a search, whose batches are too small
    /// to reserve room, would fill the list with them.
    reserved: usize,
}

impl<T: Copy + Send> Buffer<T> {
    /// Reserves room for `len` items in total, reusing a spare vector if one of about that size
    /// exists.
    pub fn make_room(&mut self, len: usize) {
        if self.capacity() < len {
            // The margin lets the vector serve a later batch that is somewhat larger.
            let mut larger = take_spare(len).unwrap_or_else(|| Vec::with_capacity(len + len / 4));
            larger.extend_from_slice(self);
            (self.reserved, self.items) = (larger.capacity(), larger);
        }
    }

    /// Reserves room for `total` positions, estimated from the `done` positions that the buffer
    /// holds.
    pub fn extrapolate(&mut self, done: usize, total: usize) {
        self.make_room(self.len() * total / done * 5 / 4);
    }
}

fn take_spare<T: 'static>(len: usize) -> Option<Vec<T>> {
    let fits = |vector: &Vec<T>| (len..=3 * len).contains(&vector.capacity());
    let mut spare = SPARE.try_lock().ok()?;
    let newest = spare.iter().rposition(|(vector, _)| vector.downcast_ref().is_some_and(fits))?;
    spare.remove(newest).0.downcast().ok().map(|vector| *vector)
}

impl<T: Copy + Send> Drop for Buffer<T> {
    fn drop(&mut self) {
        let bytes = self.capacity() * size_of::<T>();
        if self.capacity() == self.reserved
            && (MIN_SPARE_BYTES..=MAX_SPARE_BYTES).contains(&bytes)
            && let Ok(mut spare) = SPARE.try_lock()
        {
            self.clear();
            spare.push((Box::new(std::mem::take(&mut self.items)), bytes));
            while spare.iter().map(|(_, bytes)| bytes).sum::<usize>() > MAX_SPARE_BYTES {
                spare.remove(0);
            }
        }
    }
}

impl<T: Copy + Send> Deref for Buffer<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T: Copy + Send> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_buffer_serves_the_next_of_its_size_without_its_contents() {
        let (mut first, mut second) = (Buffer::<u64>::default(), Buffer::default());
        first.make_room(MIN_SPARE_BYTES);
        first.extend([1, 2, 3]);
        let capacity = first.capacity();
        drop(first);
        second.push(4u64);
        second.make_room(MIN_SPARE_BYTES / 2);
        assert_eq!((second.as_slice(), second.capacity()), (&[4][..], capacity));
    }

    #[test]
    fn a_buffer_that_has_grown_by_itself_is_not_kept() {
        for room in [0, MIN_SPARE_BYTES / 4] {
            let mut buffer = Buffer::<i128>::default();
            buffer.make_room(room);
            buffer.resize(MIN_SPARE_BYTES, 0);
            drop(buffer);
            assert!(take_spare::<i128>(MIN_SPARE_BYTES).is_none());
        }
    }
}
