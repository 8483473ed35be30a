//! Converts between numbers and decimal text, several digits at a time.
//!
//! A *word* is a `u64` that holds eight bytes of text, with the first byte in its lowest bits. One
//! operation on a word works on all eight. The examples list a word's bytes in the order of the
//! text, so `[1, 2, 0, 0, 0, 0, 0, 0]` is `0x0201`.

use std::sync::OnceLock;

/// Multiplying a byte by this copies it into all eight bytes of a word.
const EACH_BYTE: u64 = u64::MAX / 255;
/// The text `00000000`. XOR with it turns the character `7` into the byte 7.
const ZEROS: u64 = EACH_BYTE * b'0' as u64;

const POWERS_OF_TEN: [i64; 9] = [1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000];

/// Reads the digits at the start of `text`, which must have at least 16 bytes. It returns their
/// value and how many bytes it read, which is at most 16. So `"120 7 .."` gives `(120, 3)`.
///
/// If `sign_len` is 1, the first byte counts as the digit 0, so `"-5 .."` gives `(5, 2)`. That is
/// faster than loading the word after the sign, because the load need not wait for `sign_len`.
#[inline(always)]
pub fn parse(text: &[u8], sign_len: usize) -> (i64, usize) {
    const FIRST_BYTE: u64 = 0xff;
    let word = load(text);
    let (high, len) = parse_word(if sign_len == 0 { word } else { word & !FIRST_BYTE });
    if len < 8 {
        return (high, len);
    }
    let (low, len) = parse_word(load(&text[8..]));
    (high * POWERS_OF_TEN[len] + low, 8 + len)
}

/// Loads eight bytes as a word in which digits have their values: `"120 7"` gives `[1, 2, 0, 16, 7]`.
fn load(text: &[u8]) -> u64 {
    u64::from_le_bytes(text[..8].try_into().unwrap()) ^ ZEROS
}

/// Returns the value and the count of the digits at the start of `word`.
fn parse_word(word: u64) -> (i64, usize) {
    let count = count_digits(word);
    if count == 0 {
        return (0, 0);
    }
    // The shift drops what follows the digits: `[1, 2, 0, 16, 7, ..]` becomes `[0, .., 0, 1, 2, 0]`.
    (join_digits(word << (64 - 8 * count)) as i64, count)
}

/// Counts the bytes below 10 at the start of `word`, so `[1, 2, 0, 16, 7, ..]` gives 3.
fn count_digits(word: u64) -> usize {
    const TOP_BITS: u64 = EACH_BYTE * 128;
    // Adding 128 - 10 sets the top bit of a byte from 10 to 127. A larger byte has it set already.
    let non_digits = (word.wrapping_add(EACH_BYTE * (128 - 10)) | word) & TOP_BITS;
    non_digits.trailing_zeros() as usize / 8
}

/// Returns the number that has these eight digits. Each step joins neighbours, two by two:
///
/// ```text
/// [1, 2, 3, 4, 5, 6, 7, 8]  =>  [12, 34, 56, 78]  =>  [1234, 5678]  =>  12345678
/// ```
fn join_digits(digits: u64) -> u64 {
    const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
    const EVEN_PAIRS: u64 = 0x0000_ffff_0000_ffff;
    // The product adds 10 times each byte to the next byte, so 1 and 2 give 12. The shift and the
    // mask keep every second sum. The other two steps do the same with 16 and with 32 bits.
    let twos = (digits.wrapping_mul((10 << 8) + 1) >> 8) & EVEN_BYTES;
    let fours = (twos.wrapping_mul((100 << 16) + 1) >> 16) & EVEN_PAIRS;
    fours.wrapping_mul((10_000 << 32) + 1) >> 32
}

/// The text of each number below 10,000, with zeros in front. Entry 42 is `0042`.
pub type Table = [u32; 10_000];

/// Builds the table on the first call. As a `const` it would add 0.1 s to every compilation.
pub fn table() -> &'static Table {
    static TABLE: OnceLock<Table> = OnceLock::new();
    TABLE.get_or_init(|| {
        std::array::from_fn(|n| {
            let digits = [n / 1000, n / 100 % 10, n / 10 % 10, n % 10];
            u32::from_le_bytes(digits.map(|digit| b'0' + digit as u8))
        })
    })
}
