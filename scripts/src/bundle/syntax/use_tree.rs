//! The single imports inside a `use` item.

use super::{Token, arguments, code};

#[derive(Clone, Debug)]
pub struct Import<'a> {
    /// Without a final `*` or `self`.
    pub path: Vec<&'a str>,
    pub is_glob: bool,
    pub rename: Option<&'a str>,
}

impl<'a> Import<'a> {
    /// The imported item's own name; for a glob, its module's.
    pub fn source(&self) -> &'a str {
        self.path.last().copied().unwrap_or("")
    }

    /// The name that this brings into scope.
    pub fn binding(&self) -> Option<&'a str> {
        (!self.is_glob).then(|| self.rename.unwrap_or(self.source()))
    }

    pub fn root(&self) -> &'a str {
        self.path.first().copied().unwrap_or("")
    }
}

/// The tokens between `use` and `;`, if `tokens` start with a `use` item.
pub fn tree_at(tokens: &[Token]) -> Option<&[Token]> {
    let (keyword, rest) = tokens.split_first()?;
    // `use<'a>` is a capture bound.
    let is_item = keyword.is("use") && !rest.first()?.is("<");
    is_item.then(|| rest.iter().position(|token| token.is(";")))?.map(|end| &rest[..end])
}

pub fn imports(tree: &[Token]) -> Vec<Import<'_>> {
    let mut found = Vec::new();
    collect(tree, Vec::new(), &mut found);
    found
}

fn collect<'a>(tree: &'a [Token], mut path: Vec<&'a str>, found: &mut Vec<Import<'a>>) {
    let (head, rename) = match tree {
        [head @ .., keyword, name] if keyword.is("as") => (head, name.name()),
        _ => (tree, None),
    };
    path.extend(head.iter().filter_map(Token::name));
    match head.last() {
        Some(group) if group.is("{") => {
            arguments(&group.inner).for_each(|branch| collect(branch, path.clone(), found));
        }
        Some(last) => {
            if last.is("self") && path.len() > 1 {
                path.pop();
            }
            found.push(Import { path, is_glob: last.is("*"), rename });
        }
        None => {}
    }
}

/// The tree with only some imports. `keep` is asked once for each, in the order of [`imports`].
pub fn filter(tree: &[Token], keep: &mut impl FnMut() -> bool) -> Option<Vec<Token>> {
    let (group, head) = tree.split_last()?;
    if !group.is("{") {
        return keep().then(|| tree.to_vec());
    }
    let branches: Vec<_> = arguments(&group.inner).filter_map(|tree| filter(tree, keep)).collect();
    let inner = branches.join(&code(",")[0]);
    (!inner.is_empty()).then(|| [head, &[Token { inner, ..group.clone() }]].concat())
}
