//! The facts that the pruner's rules speak of. `rules.rs` has an example of how they are derived.

use super::outline::ItemId;

/// Identifies something that can be kept or dropped: an item, a method, an import or a macro's arm.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PieceId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
