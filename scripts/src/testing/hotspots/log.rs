//! Reads the file that the probe has written. `probe/mod.rs` describes its records.

use std::collections::BTreeMap;

type Word = [u8; 8];

/// A call stack, with the time or the memory that it stands for.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    /// This counts ticks of the timer, or bytes.
    pub amount: u64,
    block: u64,
    stack: &'a [Word],
}

impl Sample<'_> {
    /// Lists the addresses, innermost first. Each is a distance from the probe's origin.
    pub fn addresses(&self) -> impl Iterator<Item = u64> {
        self.stack.iter().map(|&word| u64::from_le_bytes(word))
    }
}

/// A last record that is cut short is left out.
fn records(log: &[u8]) -> Vec<Sample<'_>> {
    let (mut words, _) = log.as_chunks();
    let mut records = Vec::new();
    while let [block, bytes, count, rest @ ..] = words
        && let Some((stack, rest)) = rest.split_at_checked(u64::from_le_bytes(*count) as usize)
    {
        let amount = u64::from_le_bytes(*bytes);
        records.push(Sample { amount, block: u64::from_le_bytes(*block), stack });
        words = rest;
    }
    records
}

pub fn ticks(log: &[u8]) -> Vec<Sample<'_>> {
    records(log).into_iter().map(|record| Sample { amount: 1, ..record }).collect()
}

/// Returns the blocks that the program held at the moment when it held the most.
pub fn blocks_at_peak(log: &[u8]) -> Vec<Sample<'_>> {
    let records = records(log);
    let mut held = HeldBlocks::default();
    let mut peak_bytes = 0;
    let mut records_to_peak = 0;
    for (index, &record) in records.iter().enumerate() {
        held.apply(record);
        if held.bytes > peak_bytes {
            peak_bytes = held.bytes;
            records_to_peak = index + 1;
        }
    }
    let mut held = HeldBlocks::default();
    for &record in &records[..records_to_peak] {
        held.apply(record);
    }
    held.blocks.into_values().collect()
}

#[derive(Default)]
struct HeldBlocks<'a> {
    blocks: BTreeMap<u64, Sample<'a>>,
    bytes: u128,
}

impl<'a> HeldBlocks<'a> {
    fn apply(&mut self, record: Sample<'a>) {
        if let Some(freed) = self.blocks.remove(&record.block) {
            self.bytes -= u128::from(freed.amount);
        }
        if record.amount > 0 {
            self.bytes += u128::from(record.amount);
            self.blocks.insert(record.block, record);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_peak_has_no_block_that_was_freed_before_it_or_made_after_it() {
        let records: [&[u64]; 7] = [
            &[1, 50, 1, 0xa],
            &[2, 10, 2, 0xb, 0xc],
            &[1, 0, 0],
            &[3, 60, 1, 0xd],
            &[3, 0, 0],
            &[4, 20, 1, 0xe],
            &[5, 99, 2, 0xf],
        ];
        let log: Vec<u8> = records.concat().into_iter().flat_map(u64::to_le_bytes).collect();
        let blocks = blocks_at_peak(&log);
        let found: Vec<(u64, Vec<u64>)> =
            blocks.iter().map(|block| (block.amount, block.addresses().collect())).collect();
        assert_eq!(found, [(10, vec![0xb, 0xc]), (60, vec![0xd])]);
    }
}
