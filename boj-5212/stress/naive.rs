//! The reference. It keeps the land in a set, and counts the sea around each cell.

use common::prelude::*;

fn main() {
    let mut out = Output::stdout();
    input! { rows: usize, _cols: usize, map: [Chars; rows] }
    out.lines(solve(&map));
}

/// Returns the lines of the cropped map. There are none if no land survives.
pub fn solve(map: &[Vec<char>]) -> Vec<String> {
    let mut land: FxHashSet<(i32, i32)> = FxHashSet::default();
    for (row, line) in map.iter().enumerate() {
        for (col, &cell) in line.iter().enumerate() {
            if cell == 'X' {
                land.insert((row as i32, col as i32));
            }
        }
    }
    let mut survivors = land.clone();
    survivors.retain(|&(row, col)| {
        let sides = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)];
        sides.iter().filter(|side| !land.contains(side)).count() < 3
    });
    draw(&survivors)
}

fn draw(land: &FxHashSet<(i32, i32)>) -> Vec<String> {
    if land.is_empty() {
        return Vec::new();
    }
    let top = land.iter().map(|&(row, _)| row).min().unwrap();
    let bottom = land.iter().map(|&(row, _)| row).max().unwrap();
    let left = land.iter().map(|&(_, col)| col).min().unwrap();
    let right = land.iter().map(|&(_, col)| col).max().unwrap();
    let mut lines = Vec::new();
    for row in top..=bottom {
        let symbol = |col| if land.contains(&(row, col)) { 'X' } else { '.' };
        lines.push((left..=right).map(symbol).collect());
    }
    lines
}
