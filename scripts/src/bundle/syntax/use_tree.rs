//! Splits a `use` item into single imports: `use a::{b, c::*};` has `a::b` and `a::c::*`.

use super::{Kind, Token, arguments, shapes};

#[derive(Clone, Debug, Default)]
pub struct Import<'a> {
    /// The segments of the path, without a final `*` or `self`.
    pub path: Vec<&'a str>,
    pub is_glob: bool,
    /// The name after `as`.
    pub rename: Option<&'a str>,
    /// Every token that spells the import, including the prefix that it shares with others.
    pub tokens: Vec<&'a Token>,
}

impl<'a> Import<'a> {
    /// Returns the imported item's own name. For a glob, it returns the module's name.
    pub fn source(&self) -> &'a str {
        self.path.last().copied().unwrap_or("")
    }

    /// Returns the name that the import brings into scope. A glob has none.
    pub fn binding(&self) -> Option<&'a str> {
        if self.is_glob {
            return None;
        }
        Some(self.rename.unwrap_or(self.source()))
    }

    /// Returns the first segment of the path.
    pub fn root(&self) -> &'a str {
        self.path.first().copied().unwrap_or("")
    }
}

/// Returns the tokens between `use` and `;`, if `tokens` start with a `use` item.
pub fn tree_at(tokens: &[Token]) -> Option<&[Token]> {
    let [keyword, rest @ ..] = tokens else { return None };
    // `use<'a>` is a capture bound and not an item.
    if !keyword.is("use") || rest.first()?.is("<") {
        return None;
    }
    let end = shapes::position_of(rest, ";")?;
    Some(&rest[..end])
}

/// Returns the imports of the `use` item that `tokens` start with, and nothing for other tokens.
pub fn imports_at(tokens: &[Token]) -> Vec<Import<'_>> {
    let mut imports = Vec::new();
    if let Some(tree) = tree_at(tokens) {
        collect_imports(tree, Import::default(), &mut imports);
    }
    imports
}

/// `prefix` holds the part of the path that stands outside the braces around `tree`.
fn collect_imports<'a>(tree: &'a [Token], prefix: Import<'a>, imports: &mut Vec<Import<'a>>) {
    let (path, rename) = match tree {
        [path @ .., keyword, alias] if keyword.is("as") => (path, alias.name()),
        _ => (tree, None),
    };
    let Some(last) = path.last() else { return };
    let mut import = prefix;
    import.path.extend(path.iter().filter_map(Token::name));
    import.tokens.extend(tree.iter().filter(|token| !token.is_block()));
    if last.is_block() {
        for branch in arguments(&last.inner) {
            collect_imports(branch, import.clone(), imports);
        }
        return;
    }
    if last.is("self") && import.path.len() > 1 {
        import.path.pop();
    }
    import.is_glob = last.is("*");
    import.rename = rename;
    imports.push(import);
}

/// Returns the tree with only some of its imports, or `None` if none is left. `keep` is called
/// once for each import, in the order of [`imports_at`].
pub fn filter(tree: &[Token], keep: &mut impl FnMut() -> bool) -> Option<Vec<Token>> {
    let (last, prefix) = tree.split_last()?;
    if !last.is_block() {
        return if keep() { Some(tree.to_vec()) } else { None };
    }
    let mut branches = Vec::new();
    for branch in arguments(&last.inner) {
        if let Some(kept) = filter(branch, keep) {
            branches.push(kept);
        }
    }
    if branches.is_empty() {
        return None;
    }
    let mut filtered = prefix.to_vec();
    filtered.push(last.with_inner(branches.join(&Token::new(Kind::Punct, ","))));
    Some(filtered)
}
