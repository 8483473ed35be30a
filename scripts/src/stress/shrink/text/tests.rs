use super::{TextJudge, shrink};
use std::collections::HashSet;

type Rows = Vec<Vec<i64>>;

struct FakeJudge<F> {
    fails: F,
    best: String,
    tried: HashSet<String>,
}

impl<F: Fn(&str) -> bool> TextJudge for FakeJudge<F> {
    fn still_fails(&mut self, input: String) -> bool {
        if !self.tried.insert(input.clone()) || !(self.fails)(&input) {
            return false;
        }
        self.best = input;
        true
    }

    fn is_exhausted(&self) -> bool {
        self.tried.len() >= 1500
    }
}

/// `fails` also does the validator's work.
fn shrunk_text(input: &str, fails: impl Fn(&str) -> bool) -> String {
    assert!(fails(input));
    let mut judge = FakeJudge { fails, best: input.to_owned(), tried: HashSet::new() };
    shrink(input, &mut judge);
    judge.best
}

/// `fails` gets the first line and the other lines of an input of numbers.
fn shrunk(input: &str, fails: impl Fn(&[i64], &[Vec<i64>]) -> bool) -> String {
    shrunk_text(input, |text| {
        let parse_line = |line: &str| line.split(' ').map(|token| token.parse().ok()).collect();
        let rows: Option<Rows> = text.lines().map(parse_line).collect();
        rows.is_some_and(|rows| rows.len() > 1 && fails(&rows[0], &rows[1..]))
    })
}

fn joined(numbers: impl IntoIterator<Item = i64>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

fn has_shape(rows: &[Vec<i64>], height: i64, width: i64) -> bool {
    rows.len() as i64 == height && rows.iter().all(|row| row.len() as i64 == width)
}

#[test]
fn an_array_of_300_comes_down_to_its_two_equal_numbers() {
    let numbers = (0..300).map(|index| if index == 211 { 1037 } else { 1000 + index });
    let result = shrunk(&format!("300\n{}\n", joined(numbers)), |header, rows| {
        let is_legal = has_shape(rows, 1, header[0]) && rows[0].iter().all(|&number| number > 0);
        is_legal && HashSet::<&i64>::from_iter(&rows[0]).len() < rows[0].len()
    });
    assert_eq!(result, "2\n1 1\n");
}

#[test]
fn a_long_list_of_lines_comes_down_to_the_one_that_matters() {
    let lines: String = (1..=20_000).map(|number| format!("{number}\n")).collect();
    let result = shrunk(&format!("20000\n{lines}"), |header, rows| {
        has_shape(rows, header[0], 1) && rows.contains(&vec![7777])
    });
    assert_eq!(result, "1\n7777\n");
}

#[test]
fn a_bound_in_the_header_does_not_keep_the_list_long() {
    let result = shrunk(&format!("40 38\n{}\n", joined(-20..20)), |header, rows| {
        let is_legal = header.len() == 2 && (1..=header[0]).contains(&header[1]);
        is_legal && has_shape(rows, 1, header[0]) && rows[0].iter().any(|&number| number < -6)
    });
    assert_eq!(result, "1 1\n-7\n");
}

#[test]
fn a_grid_of_characters_loses_rows_and_columns() {
    let result = shrunk_text("4 5\n.....\n..#..\n..@..\n.....\n", |text| {
        let lines: Vec<_> = text.lines().collect();
        let Some((header, rows @ [first, ..])) = lines.split_first() else { return false };
        *header == format!("{} {}", rows.len(), first.len())
            && rows.iter().all(|row| row.len() == first.len())
            && text.contains('#')
            && text.contains('@')
    });
    assert_eq!(result, "2 1\n#\n@\n");
}

#[test]
fn a_matrix_stays_square() {
    let result = shrunk("4\n0 1 2 3\n1 0 9 3\n2 1 0 3\n3 1 2 0\n", |header, rows| {
        let n = header[0];
        has_shape(rows, n, n)
            && (0..n as usize).all(|i| rows[i][i] == 0)
            && rows.concat().contains(&9)
    });
    assert_eq!(result, "2\n0 9\n0 0\n");
}

#[test]
fn two_counts_that_add_up_both_come_down() {
    let result = shrunk("3 4\n5\n6\n7\n8\n6\n9\n4\n", |header, rows| {
        let &[first @ 1..=9, second @ 1..=9] = header else { return false };
        has_shape(rows, first + second, 1)
            && rows[..first as usize].iter().any(|row| rows[first as usize..].contains(row))
    });
    assert_eq!(result, "1 1\n0\n0\n");
}

#[test]
fn the_test_case_that_fails_is_left_alone() {
    let result = shrunk("3\n2\n1 2\n3\n4 50 6\n2\n7 8\n", |header, rows| {
        let is_case = |case: &[Vec<i64>]| case[0] == [case[1].len() as i64];
        rows.len() as i64 == 2 * header[0]
            && rows.chunks(2).all(is_case)
            && rows.chunks(2).any(|case| case[1].contains(&50))
    });
    assert_eq!(result, "1\n1\n50\n");
}

#[test]
fn a_permutation_is_renumbered() {
    let result = shrunk("8\n2 4 5 8 7 1 3 6\n", |header, rows| {
        let mut sorted = rows[0].clone();
        sorted.sort();
        has_shape(rows, 1, header[0])
            && sorted == Vec::from_iter(1..=header[0])
            && rows[0].windows(3).any(|three| three[0] > three[1] && three[1] > three[2])
    });
    assert_eq!(result, "3\n3 2 1\n");
}

#[test]
fn a_tree_is_renumbered() {
    let input = "9\n9 3\n3 7\n7 1\n7 8\n7 2\n2 5\n8 4\n4 6\n";
    let result = shrunk(input, |header, edges| {
        let n = header[0];
        let mut reached = HashSet::from([1]);
        for edge in edges.iter().cycle().take(100) {
            if edge.iter().any(|node| reached.contains(node)) {
                reached.extend(edge);
            }
        }
        let degree = |node| edges.iter().filter(|edge| edge.contains(&node)).count();
        has_shape(edges, n - 1, 2)
            && reached == HashSet::from_iter(1..=n)
            && (1..=n).any(|node| degree(node) >= 3)
    });
    assert!(result.starts_with("4\n"), "{result}");
}
