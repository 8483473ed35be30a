//! The single imports inside a `use` item.

use super::{Token, arguments, parse_code};

#[derive(Clone, Debug, Default)]
pub struct Import<'a> {
    /// Without a final `*` or `self`.
    pub path: Vec<&'a str>,
    pub is_glob: bool,
    pub rename: Option<&'a str>,
    /// All that spells it, also what it shares with its siblings.
    pub tokens: Vec<&'a Token>,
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
    let [keyword, rest @ ..] = tokens else { return None };
    // `use<'a>` is a capture bound.
    if !keyword.is("use") || rest.first()?.is("<") {
        return None;
    }
    Some(&rest[..rest.iter().position(|token| token.is(";"))?])
}

/// Empty unless `tokens` start with a `use` item.
pub fn imports_at(tokens: &[Token]) -> Vec<Import<'_>> {
    tree_at(tokens).map_or(Vec::new(), |tree| branches(tree, Import::default()))
}

/// `import` is what the branch has from the path in front of it.
fn branches<'a>(tree: &'a [Token], mut import: Import<'a>) -> Vec<Import<'a>> {
    let (head, rename) = match tree {
        [head @ .., keyword, name] if keyword.is("as") => (head, name.name()),
        _ => (tree, None),
    };
    import.path.extend(head.iter().filter_map(Token::name));
    import.tokens.extend(tree.iter().filter(|token| !token.is("{")));
    match head.last() {
        Some(group) if group.is("{") => {
            arguments(&group.inner).flat_map(|branch| branches(branch, import.clone())).collect()
        }
        Some(last) => {
            if last.is("self") && import.path.len() > 1 {
                import.path.pop();
            }
            vec![Import { is_glob: last.is("*"), rename, ..import }]
        }
        None => Vec::new(),
    }
}

/// The tree with only some imports. `keep` is asked once for each, in the order of [`imports_at`].
pub fn filter(tree: &[Token], keep: &mut impl FnMut() -> bool) -> Option<Vec<Token>> {
    let (group, head) = tree.split_last()?;
    if !group.is("{") {
        return keep().then(|| tree.to_vec());
    }
    let branches: Vec<_> = arguments(&group.inner).filter_map(|tree| filter(tree, keep)).collect();
    let inner = branches.join(&parse_code(",")[0]);
    (!inner.is_empty()).then(|| [head, &[group.with_inner(inner)]].concat())
}
