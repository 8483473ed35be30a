//! Folders of `NAME.in`, each with `NAME.out`, `NAME.ans` or no answer.

use crate::files::{self, Digest};
use crate::text;
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub struct CaseFiles {
    pub name: String,
    input: PathBuf,
    answer: Option<PathBuf>,
}

pub struct Case {
    pub input: String,
    pub answer: Option<String>,
}

impl Case {
    pub fn new(input: String, answer: impl Into<Option<String>>) -> Self {
        Case { input, answer: answer.into() }
    }
}

impl CaseFiles {
    pub fn read(&self) -> Result<Case> {
        Ok(Case::new(text::read(&self.input)?, self.answer.as_deref().map(text::read).transpose()?))
    }
}

#[derive(Default)]
struct Namesakes {
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
    /// Look like a part of a case, but will not be run.
    strays: Vec<PathBuf>,
}

impl Namesakes {
    /// `None` without an input.
    fn case(&self, name: &str) -> Result<Option<CaseFiles>> {
        if let ([one, other, ..], _) | ([_], [one, other, ..]) =
            (&self.inputs[..], &self.answers[..])
        {
            bail!(
                "{} and {} both belong to the case `{name}`; remove one",
                files::display_from_cwd(one),
                files::display_from_cwd(other)
            );
        }
        let (name, answer) = (name.to_owned(), self.answers.first().cloned());
        Ok(self.inputs.first().map(|input| CaseFiles { name, input: input.clone(), answer }))
    }
}

fn by_name(dir: &Path) -> Result<BTreeMap<String, Namesakes>> {
    let mut found: BTreeMap<String, Namesakes> = BTreeMap::new();
    for path in if dir.exists() { files::list(dir)? } else { Vec::new() } {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        // macOS leaves a `._1.in` beside `1.in` on other systems' disks.
        if name.starts_with('.') {
            continue;
        }
        let hides_extension =
            [".in", ".out", ".ans"].iter().any(|extension| name.ends_with(extension));
        let entry = found.entry(name).or_default();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("in") => entry.inputs.push(path),
            Some("out" | "ans") => entry.answers.push(path),
            _ if hides_extension || path.is_dir() => entry.strays.push(path),
            _ => {}
        }
    }
    Ok(found)
}

/// The folder's cases in natural order. It may have none, or not exist.
pub fn find(dir: &Path, warnings: &mut Vec<String>) -> Result<Vec<CaseFiles>> {
    let (mut cases, mut strays) = (Vec::new(), Vec::new());
    for (name, mut found) in by_name(dir)? {
        match found.case(&name)? {
            Some(case) => cases.push(case),
            None => found.strays.append(&mut found.answers),
        }
        strays.append(&mut found.strays);
    }
    // Beside cases, a folder holds another program's. Alone, it may be an unpacked archive.
    strays.retain(|path| cases.is_empty() || !path.is_dir());
    warnings.extend(strays.iter().map(|path| {
        format!(
            "{} is not part of a NAME.in and NAME.out pair, and is skipped",
            files::display_from_cwd(path)
        )
    }));
    cases.sort_by_cached_key(|case| natural_key(&case.name));
    Ok(cases)
}

/// Like [`find`], but there is at least one.
pub fn list(dir: &Path, warnings: &mut Vec<String>) -> Result<Vec<CaseFiles>> {
    let cases = find(dir, warnings)?;
    ensure!(!cases.is_empty(), none_in(dir));
    Ok(cases)
}

pub fn none_in(dir: &Path) -> String {
    format!(
        "no cases in {}: add NAME.in with NAME.out, or use `import`",
        files::display_from_cwd(dir)
    )
}

/// Each of `wanted` is the name of a case in `dir`, or the path of an input anywhere.
pub fn choose(dir: &Path, wanted: &[PathBuf]) -> Result<Vec<CaseFiles>> {
    let (known, mut chosen) = (by_name(dir)?, Vec::<CaseFiles>::new());
    for wanted in wanted {
        let named = |name: &str| known.get(name).map_or(Ok(None), |found| found.case(name));
        let text = wanted.to_string_lossy();
        let case = match named(&text)? {
            None if wanted.is_file() => Some(at_path(wanted)?),
            None => named(text.strip_suffix(".in").unwrap_or(&text))?,
            found => found,
        };
        let Some(case) = case else {
            let all = list(dir, &mut Vec::new())?;
            let names: Vec<_> = all.iter().take(20).map(|case| case.name.as_str()).collect();
            let more = if all.len() > names.len() { ", …" } else { "" };
            bail!("`{text}` is no case and no file; the cases are {}{more}", names.join(", "));
        };
        if !chosen.iter().any(|earlier| files::same(&earlier.input, &case.input)) {
            chosen.push(case);
        }
    }
    Ok(chosen)
}

fn at_path(input: &Path) -> Result<CaseFiles> {
    let input = files::absolute(input)?;
    let name = input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let found = by_name(input.parent().unwrap_or(&input))?.remove(&name).unwrap_or_default();
    let case = found.case(&name)?.filter(|case| files::same(&case.input, &input));
    // A file such as `input.txt` is an input alone.
    Ok(case.unwrap_or(CaseFiles { name, input, answer: None }))
}

/// An input, and where its answer may be.
pub fn files_of(input: &Path) -> [PathBuf; 3] {
    [input.to_owned(), input.with_extension("out"), input.with_extension("ans")]
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum NamePart {
    Number { digits: usize, text: Vec<u8> },
    Text(Vec<u8>),
}

/// Sorts `2` before `10`.
pub fn natural_key(name: &str) -> Vec<NamePart> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let part = |run: &[u8]| match run[0].is_ascii_digit() {
        true => {
            let text: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            NamePart::Number { digits: text.len(), text }
        }
        false => NamePart::Text(run.to_ascii_lowercase()),
    };
    runs.map(part).collect()
}

pub enum Saved {
    New(PathBuf),
    /// The same input was there already, and the same answer if one was given.
    Present(PathBuf),
}

/// A folder that cases are added to. It is read once, however many they are.
pub struct Store {
    dir: PathBuf,
    /// In lower case, as some file systems ignore it.
    taken_names: HashSet<String>,
    /// The input file of each case, by the digest of its content, with and without the answer.
    present: HashMap<Digest, PathBuf>,
}

impl Store {
    pub fn open(dir: PathBuf) -> Result<Self> {
        let found = by_name(&dir)?;
        let taken_names = found.keys().map(|name| name.to_ascii_lowercase()).collect();
        let mut store = Store { dir, taken_names, present: HashMap::new() };
        for files in found.iter().filter_map(|(name, found)| found.case(name).ok()?) {
            if let Ok(case) = files.read() {
                store.remember(&case, &files.input);
            }
        }
        Ok(store)
    }

    fn remember(&mut self, case: &Case, file: &Path) {
        for answer in [&case.answer, &None] {
            self.present.entry(Digest::of((&case.input, answer))).or_insert(file.to_owned());
        }
    }

    fn file_of(&self, case: &Case) -> Option<PathBuf> {
        self.present.get(&Digest::of((&case.input, &case.answer))).cloned()
    }

    /// Saves a case as `name`, or as `name-2` and so on if that is taken. Never overwrites.
    pub fn save(&mut self, name: &str, case: &Case) -> Result<Saved> {
        if let Some(input) = self.file_of(case) {
            return Ok(Saved::Present(input));
        }
        let (mut free, mut copy) = (name.to_owned(), 1);
        while !self.taken_names.insert(free.to_ascii_lowercase()) {
            copy += 1;
            free = format!("{name}-{copy}");
        }
        // The answer goes first, so that the case never runs without it.
        if let Some(answer) = &case.answer {
            files::create(&self.dir.join(format!("{free}.out")), answer)?;
        }
        let input = self.dir.join(format!("{free}.in"));
        files::create(&input, &case.input)?;
        self.remember(case, &input);
        Ok(Saved::New(input))
    }

    /// Puts a case in the place of one that this store saved. At every moment there is a true case.
    pub fn supersede(mut self, input: PathBuf, case: &Case) -> Result<Saved> {
        let remove = |file: &Path| match std::fs::remove_file(file) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
            removed => {
                removed.with_context(|| format!("cannot remove {}", files::display_from_cwd(file)))
            }
        };
        let answer_file = input.with_extension("out");
        self.present.retain(|_, file| *file != input);
        remove(&answer_file)?;
        if let Some(twin) = self.file_of(case) {
            return remove(&input).map(|()| Saved::Present(twin));
        }
        files::replace(&input, &case.input)?;
        if let Some(answer) = &case.answer {
            files::create(&answer_file, answer)?;
        }
        Ok(Saved::New(input))
    }
}
