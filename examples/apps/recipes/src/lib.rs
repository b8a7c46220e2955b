//! Runs the recipes of docs/adopting.md as doctests.

#![doc = include_str!("../../../../docs/adopting.md")]
