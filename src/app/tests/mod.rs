//! The whole window, driven by input events with no display.

mod bench;
mod building;
mod card;
mod classroom;
mod exports;
mod files;
mod lab;
mod measuring;
mod monkey;
mod patience;
mod projector;
mod seeing;
mod start;
mod student;
mod syllabus;
mod systems;
