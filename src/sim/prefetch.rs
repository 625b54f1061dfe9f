//! Asking for memory before it is needed. It changes no result.

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline]
    fn request(_sse2: Sse2, address: *const i8) {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(address);
    }
);

const CACHE_LINE: usize = 64;

/// Asks for every cache line of an item that starts on one, or for the one that holds a small item.
#[inline(always)]
pub(super) fn fetch<T>(item: &T) {
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        fetch_address(std::ptr::from_ref(item).cast::<i8>().wrapping_add(line * CACHE_LINE));
    }
}

/// Asks for an item's first cache line. An index that is past the end does no harm.
#[inline(always)]
pub(super) fn fetch_at<T>(items: &[T], index: usize) {
    fetch_address(items.as_ptr().wrapping_add(index).cast());
}

#[inline(always)]
fn fetch_address(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        request(sse2, address);
    }
    // Elsewhere the processor is left to its own guesses.
    let _ = address;
}
