//! The shapes of the largest inputs. Each is hard for some common kind of slow or fragile solution.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Random,
    Highest,
    Falling,
    /// A tree is one long path, and the other values are the highest.
    Path,
    Rising,
    Alternating,
    Lowest,
    /// A tree is a star, and the other values fall.
    Star,
    /// Nearly all values are zero or the lowest, as in an open grid with one start.
    Sparse,
}

impl Shape {
    /// The most useful come first. `common::random` has the same order, and the seed chooses one.
    pub const ALL: [Shape; 9] = [
        Shape::Random,
        Shape::Highest,
        Shape::Falling,
        Shape::Path,
        Shape::Rising,
        Shape::Alternating,
        Shape::Lowest,
        Shape::Star,
        Shape::Sparse,
    ];
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Shape::Random => "random",
            Shape::Highest => "highest",
            Shape::Falling => "falling",
            Shape::Path => "path",
            Shape::Rising => "rising",
            Shape::Alternating => "alternating",
            Shape::Lowest => "lowest",
            Shape::Star => "star",
            Shape::Sparse => "sparse",
        })
    }
}
