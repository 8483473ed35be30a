//! The facts that the pruner's rules speak of. `rules.rs` has an example of how they are derived.

use super::outline::ItemId;

/// Identifies something that can be kept or dropped: an item, a method, an import or a macro's arm.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact<'a> {
    /// This piece goes into the bundle.
    Kept(PieceId),
    /// Names in kept code can refer to the items of this module.
    Open(PieceId),
    /// Some piece in this module is kept.
    HasKeptItem(PieceId),
    /// rustc has seen kept code refer to exactly this item.
    Used(ItemId),
    /// Kept code has this name in a place where it could mean an item of a module.
    Named(&'a str),
    /// Kept code has this name in a place where it could mean a method or an associated item.
    NamedAsMember(&'a str),
    /// Kept code has this name in a place where it could mean a macro.
    NamedAsMacro(&'a str),
    /// Kept code has this name in a place where it could mean a module or a crate.
    NamedAsModule(&'a str),
    /// Kept code imports this name, so something of that name has to exist.
    Imported(&'a str),
    /// A path or a glob import leads into the modules and crates of this name.
    Entered(&'a str),
    /// Some module of this name is kept.
    ModuleKept(&'a str),
    /// Kept code defines a function of this name, which may implement a method of any trait.
    FunctionDefined(&'a str),
    /// A kept macro defines a function whose name is one of its arguments, as in `fn $name`.
    FunctionDefinedByMacro,
}

impl<'a> Fact<'a> {
    /// Returns the name that the fact is about, if it is about one.
    pub fn name(self) -> Option<&'a str> {
        match self {
            Fact::Named(name)
            | Fact::NamedAsMember(name)
            | Fact::NamedAsMacro(name)
            | Fact::NamedAsModule(name)
            | Fact::Imported(name)
            | Fact::Entered(name)
            | Fact::ModuleKept(name)
            | Fact::FunctionDefined(name) => Some(name),
            Fact::Kept(_)
            | Fact::Open(_)
            | Fact::HasKeptItem(_)
            | Fact::Used(_)
            | Fact::FunctionDefinedByMacro => None,
        }
    }
}
