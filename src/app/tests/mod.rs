//! The whole window, driven by input events with no display.

mod bench;
mod building;
mod card;
mod files;
mod lab;
mod monkey;
mod patience;
mod seeing;
mod start;
