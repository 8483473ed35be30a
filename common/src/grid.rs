//! A rectangle of cells, and positions in it.
//!
//! ```
//! use common::prelude::*;
//!
//! let mut grid = Grid::filled(2, 3, '.');
//! grid[0][1] = 'a';
//! grid[(1, 2)] = 'b';
//! let start = grid.find('a').unwrap();
//! assert_eq!(grid[start + (1, 1)], 'b');
//! assert_eq!(grid.step(start, (-1, 0)), None);
//! ```

use std::ops::{Add, AddAssign, Index, IndexMut};

/// The steps to the four cells that share a side, as `(down, right)`, clockwise from up.
pub const DIRS4: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

/// The steps to the eight cells that share a side or a corner, clockwise from up.
pub const DIRS8: [(isize, isize); 8] =
    [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

/// The position of a cell, counted from 0 at the top left. Positions are ordered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// The row grows downwards.
    pub row: usize,
    /// The column grows to the right.
    pub col: usize,
}

impl Pos {
    pub const fn new(row: usize, col: usize) -> Self {
        Pos { row, col }
    }

    /// Works like `self + step`, for a step of any integer type.
    pub fn moved<T: TryInto<isize>>(self, (down, right): (T, T)) -> Pos {
        match (down.try_into(), right.try_into()) {
            (Ok(down), Ok(right)) => self + (down, right),
            _ => panic!("the step is too long"),
        }
    }
}

/// Takes a step of `(down, right)`. A step off the top or the left wraps round to a huge number.
/// That position is outside every grid, and the opposite step leads back.
impl Add<(isize, isize)> for Pos {
    type Output = Pos;

    fn add(self, (down, right): (isize, isize)) -> Pos {
        Pos { row: self.row.wrapping_add_signed(down), col: self.col.wrapping_add_signed(right) }
    }
}

impl AddAssign<(isize, isize)> for Pos {
    fn add_assign(&mut self, step: (isize, isize)) {
        *self = *self + step;
    }
}

/// A rectangle of cells. `grid[pos]` and `grid[(row, col)]` are a cell, and `grid[row]` is a row.
/// An index outside the grid panics.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    rows: usize,
    cols: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Takes the cells row by row. It panics unless there are `rows * cols` of them.
    pub fn new(rows: usize, cols: usize, cells: Vec<T>) -> Self {
        assert!(cells.len() == rows * cols, "wrong number of cells");
        Grid { rows, cols, cells }
    }

    /// Makes a grid with a copy of `cell` in every position.
    pub fn filled(rows: usize, cols: usize, cell: T) -> Self
    where
        T: Clone,
    {
        Grid::new(rows, cols, vec![cell; rows * cols])
    }

    /// Makes a grid by calling `cell` for each position, row by row.
    pub fn from_fn(rows: usize, cols: usize, mut cell: impl FnMut(Pos) -> T) -> Self {
        let mut cells = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            cells.extend((0..cols).map(|col| cell(Pos { row, col })));
        }
        Grid::new(rows, cols, cells)
    }

    /// Takes a list of rows, such as `input!` reads for `[Chars; n]`. They must be equally long.
    pub fn from_rows(rows: Vec<Vec<T>>) -> Self {
        let cols = rows.first().map_or(0, Vec::len);
        assert!(rows.iter().all(|row| row.len() == cols), "the rows differ in length");
        Grid::new(rows.len(), cols, rows.into_iter().flatten().collect())
    }

    /// Returns the height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Returns the width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Returns all the cells as one slice, row by row.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// Visits the cells row by row.
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.cells.iter()
    }

    /// Visits the cells row by row, to change them.
    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.cells.iter_mut()
    }

    /// Visits the positions row by row.
    pub fn positions(&self) -> impl Iterator<Item = Pos> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Pos { row, col }))
    }

    /// Returns the first position that holds `value`, searching row by row.
    pub fn find(&self, value: T) -> Option<Pos>
    where
        T: PartialEq,
    {
        self.positions().find(|&pos| self[pos] == value)
    }

    /// Tells whether `pos` is inside the grid.
    pub fn contains(&self, pos: Pos) -> bool {
        pos.row < self.rows && pos.col < self.cols
    }

    /// Returns the cell at `pos`, or `None` if `pos` is outside the grid.
    pub fn get(&self, pos: Pos) -> Option<&T> {
        if self.contains(pos) {
            Some(&self[pos])
        } else {
            None
        }
    }

    /// Returns `pos + step`, or `None` if that is outside the grid.
    pub fn step(&self, pos: Pos, step: (isize, isize)) -> Option<Pos> {
        let next = pos + step;
        if self.contains(next) {
            Some(next)
        } else {
            None
        }
    }

    /// Visits the positions in the grid that share a side with `pos`, row by row.
    pub fn neighbours4(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.steps(pos, &[(-1, 0), (0, -1), (0, 1), (1, 0)])
    }

    /// Visits the positions in the grid that share a side or a corner with `pos`, row by row.
    pub fn neighbours8(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.steps(pos, &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])
    }

    /// Returns a copy that is turned a quarter clockwise. The left column becomes the top row.
    pub fn rotate(&self) -> Self
    where
        T: Clone,
    {
        Grid::from_fn(self.cols, self.rows, |pos| self[self.rows - 1 - pos.col][pos.row].clone())
    }

    /// Returns a copy in which each row has become a column.
    pub fn transpose(&self) -> Self
    where
        T: Clone,
    {
        Grid::from_fn(self.cols, self.rows, |pos| self[pos.col][pos.row].clone())
    }

    fn steps(&self, from: Pos, steps: &'static [(isize, isize)]) -> impl Iterator<Item = Pos> {
        // The iterator keeps copies of the sizes, so that a loop over it may change the grid.
        let Grid { rows, cols, .. } = *self;
        let targets = steps.iter().map(move |&step| from + step);
        targets.filter(move |pos| pos.row < rows && pos.col < cols)
    }

    /// Returns the index in `cells` of a position.
    #[track_caller]
    fn offset(&self, pos: Pos) -> usize {
        let Grid { rows, cols, .. } = *self;
        if !self.contains(pos) {
            // The casts show a step off the top as -1, and not as a huge number.
            let shown = (pos.row as isize, pos.col as isize);
            panic!("position {shown:?} is outside the grid of {rows} x {cols}");
        }
        pos.row * cols + pos.col
    }

    #[track_caller]
    fn pair_offset(&self, (row, col): (usize, usize)) -> usize {
        self.offset(Pos { row, col })
    }

    /// Returns the indices in `cells` of a row.
    #[track_caller]
    fn row_range(&self, row: usize) -> std::ops::Range<usize> {
        let Grid { rows, cols, .. } = *self;
        assert!(row < rows, "row {} is outside the grid of {rows} x {cols}", row as isize);
        row * cols..(row + 1) * cols
    }
}

/// Implements `grid[index]` for reading and writing. `$locate` finds the index's place in `cells`.
macro_rules! impl_index {
    ($index:ty => $output:ty, $locate:ident) => {
        impl<T> Index<$index> for Grid<T> {
            type Output = $output;

            fn index(&self, index: $index) -> &$output {
                &self.cells[self.$locate(index)]
            }
        }

        impl<T> IndexMut<$index> for Grid<T> {
            fn index_mut(&mut self, index: $index) -> &mut $output {
                let place = self.$locate(index);
                &mut self.cells[place]
            }
        }
    };
}
impl_index!(Pos => T, offset);
impl_index!((usize, usize) => T, pair_offset);
impl_index!(usize => [T], row_range);
