//! Sorting things into groups, by union–find. Each has a parent, and a group's root is its own.

/// The root of an item's group. The way there is halved for the next time.
pub(super) fn root(parents: &mut [u32], mut item: u32) -> u32 {
    while parents[item as usize] != item {
        parents[item as usize] = parents[parents[item as usize] as usize];
        item = parents[item as usize];
    }
    item
}
