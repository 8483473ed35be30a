//! Reads a crate's root file, and puts the content of every other file in the place that names it.
//!
//! ```text
//! #[cfg(test)] mod tests;
//! mod grid;                                 mod grid { /* the tokens of grid.rs */ }
//! fn name() -> &'static str {        =>     fn name() -> &'static str {
//!     include_str!("name.txt")                  "the text of name.txt"
//! }                                         }
//! ```
//!
//! A *list* is the tokens of one file, or those between one pair of brackets. Start reading at
//! [`Loader::load_list`], which calls itself for each list inside. Each list comes with a
//! [`CodeContext`], which says where it stands: in which crate, module and folder, and in which
//! [`Region`]. The region tells ordinary code from a macro's arguments and from a macro's body.
//!
//! The body of a `macro_rules!` is skipped at first, because a feature or a file's name in it refers
//! to the code that calls the macro. [`macro_bodies`](super::macro_bodies) comes back for it.

use super::builtins::{Builtin, BuiltinCall, Evaluator, NoValue};
use super::context::CodeContext;
use super::known_macros::KnownMacros;
use super::modules::{self, ModuleDeclaration};
use super::{attributes, declaring_calls};
use crate::bundle::LoadError;
use crate::bundle::cfg;
use crate::bundle::graph::{CrateId, Environment, Graph};
use crate::bundle::macro_graph::CallSite;
use crate::bundle::sources::Sources;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{Region, Token, intern, macros, refusal, refusal_item};
use anyhow::{Context, anyhow};
use std::path::Path;

pub struct Loader<'a> {
    pub graph: &'a Graph,
    pub environment: &'a Environment,
    pub known_macros: &'a KnownMacros,
    /// Every file is read through this, so that `--watch` learns of it.
    pub sources: &'a mut Sources,
}

impl Loader<'_> {
    /// Returns the crate's code as one block.
    pub fn load_crate(&mut self, id: CrateId) -> Result<Token, LoadError> {
        let owner = &self.graph[id];
        let context = CodeContext::of_crate(id, &owner.name()).inside_file(&owner.root_file)?;
        self.load_file(&owner.root_file, &context)
    }

    /// Loads a macro's body with the features, variables and folder of one place that calls it.
    pub fn load_macro_arms(
        &mut self,
        arms: &mut Vec<Token>,
        call_site: CallSite,
    ) -> Result<(), LoadError> {
        self.load_list(arms, &CodeContext::of_macro_arms(call_site))
    }

    fn load_file(&mut self, file: &Path, inside: &CodeContext) -> Result<Token, LoadError> {
        let mut body = self.sources.read(file, &self.graph[inside.owner])?;
        self.load_list(&mut body.inner, inside)?;
        Ok(body)
    }

    fn load_list(
        &mut self,
        tokens: &mut Vec<Token>,
        context: &CodeContext,
    ) -> Result<(), LoadError> {
        // Code that a `cfg` turns off goes first, because its files need not exist.
        cfg::resolve_options(tokens, &self.graph[context.owner], context.region);
        if context.region == Region::Code {
            attributes::apply(tokens, context.owner, self.graph);
        }
        // A call such as `modules!(a);` may stand for `mod a;`. What it expands to may have `cfg`s
        // and calls of its own, so the list starts again.
        if context.region == Region::Code && context.holds_items && context.may_nest_deeper() {
            let declaring = self.known_macros.declaring();
            if declaring_calls::expand(tokens, context.owner, declaring, self.graph) {
                return self.load_list(tokens, &context.inside_expansion());
            }
        }
        // The brackets come before the other files, whose tokens arrive loaded already.
        self.load_groups(tokens, context)?;
        // In a macro's body, the file of `mod a;` depends on the module that holds the call.
        if !context.is_in_macro_body() {
            self.inline_modules(tokens, context)?;
        }
        self.expand_builtins(tokens, context)
    }

    /// Loads the list inside each pair of brackets among `tokens`.
    fn load_groups(
        &mut self,
        tokens: &mut [Token],
        context: &CodeContext,
    ) -> Result<(), LoadError> {
        edit::try_each_group(tokens, context.region, |before, group, region| {
            let is_skipped = match region {
                // The left side of a macro's arm and the argument of `stringify!` are not code.
                Region::Matcher | Region::Quoted => true,
                // A macro's body waits for its callers. A macro inside that body is loaded with it.
                Region::Arms { .. } => !context.is_in_macro_body(),
                // A builtin evaluates its own arguments. Only there may `env!` give a local path.
                _ => self.ends_with_builtin_name(before),
            };
            if is_skipped || group.inner.is_empty() {
                return Ok(());
            }
            let inside = context.inside_group(before, group, region);
            self.load_list(&mut group.inner, &inside)
        })
    }

    /// Tells whether `before` ends with `include!` or the like, so that its arguments come next.
    fn ends_with_builtin_name(&self, before: &[Token]) -> bool {
        match macros::callee(before).and_then(Builtin::named) {
            Some(builtin) => !self.known_macros.is_redefined(builtin),
            None => false,
        }
    }

    fn inline_modules(
        &mut self,
        tokens: &mut Vec<Token>,
        context: &CodeContext,
    ) -> Result<(), LoadError> {
        edit::try_rewrite(tokens, |before, rest| {
            let Some(declaration) = ModuleDeclaration::at(before, rest) else { return Ok(None) };
            Ok(Some(self.inline_module(&declaration, context)?))
        })
    }

    /// Replaces `mod name;` by one `mod name { .. }` for each file that the judge might choose.
    fn inline_module(
        &mut self,
        declaration: &ModuleDeclaration,
        context: &CodeContext,
    ) -> Result<Edit, LoadError> {
        let mut context = context.clone();
        if declaration.is_conditional() {
            context.is_always_compiled = false;
        }
        let mut replacement = Vec::new();
        for variant in declaration.variants() {
            let mut body = self.load_module(declaration, variant.path.as_deref(), &context)?;
            body.place = declaration.semicolon.place;
            replacement.extend(variant.head);
            replacement.push(body.with_trivia(" "));
        }
        Ok(Edit::replace(declaration.len(), replacement))
    }

    /// Returns the module's body. `path` is the value of its `#[path]`, if it has one.
    fn load_module(
        &mut self,
        declaration: &ModuleDeclaration,
        path: Option<&str>,
        context: &CodeContext,
    ) -> Result<Token, LoadError> {
        let name = declaration.name;
        let place = self.sources.describe(declaration.semicolon.place.origin);
        let owner = &self.graph[context.owner];
        let file = match modules::find_file(name, path, context, owner, self.sources) {
            Ok(file) => file,
            Err(cause) if context.is_always_compiled => {
                return Err(LoadError::Tool(cause).at(place));
            }
            // The module is under a `cfg` that may be false, and then it needs no file.
            Err(cause) => return Ok(Token::block(refusal_item(&cause.to_string()))),
        };

        let mut inside =
            context.inside_file(&file.path).with_context(|| format!("{place}: module `{name}`"))?;
        inside.enter_module(name);
        inside.file_stem = file.stem;
        let mut body = self.load_file(&file.path, &inside)?;
        // The file's first line must not share the line of `mod name {`.
        if let Some(first) = body.inner.first_mut() {
            first.place.trivia = intern(&format!("\n{}", first.place.trivia));
        }
        Ok(body)
    }

    /// Replaces each call of `include!`, `env!`, `line!` or their like by what it stands for.
    fn expand_builtins(
        &mut self,
        tokens: &mut Vec<Token>,
        context: &CodeContext,
    ) -> Result<(), LoadError> {
        edit::try_rewrite(tokens, |before, rest| {
            let Some(call) = BuiltinCall::at(before, rest, context) else { return Ok(None) };
            if call.has_bare_name() && self.known_macros.is_redefined(call.builtin) {
                return Ok(None);
            }
            if call.builtin == Builtin::Include {
                return self.expand_include(&call, context);
            }
            let replacement = match self.evaluator(context).value(&call, context) {
                Ok(value) => value,
                Err(NoValue::Refused(cause)) => refusal(&cause),
                Err(NoValue::LeftToRustc) => return Ok(None),
            };
            Ok(Some(Edit::replace(call.syntax.len(), replacement)))
        })
    }

    /// Returns `None` if the path is no constant. The call then stays as it is.
    fn expand_include(
        &mut self,
        call: &BuiltinCall,
        context: &CodeContext,
    ) -> Result<Option<Edit>, LoadError> {
        let edit = match self.evaluator(context).path_argument(call) {
            Ok(file) => self.include_file(&file, call, context),
            Err(NoValue::Refused(cause)) => Err(anyhow!(cause).into()),
            Err(NoValue::LeftToRustc) => return Ok(None),
        };
        match edit {
            Ok(edit) => Ok(Some(edit)),
            Err(error) if context.is_always_compiled => {
                Err(error.at(self.sources.describe(Some(call.origin))))
            }
            // The call is under a `cfg` that may be false, and then it needs no file.
            Err(_) => {
                let replacement = refusal("this `include!` cannot be read");
                Ok(Some(Edit::replace(call.syntax.len(), replacement)))
            }
        }
    }

    fn include_file(
        &mut self,
        file: &Path,
        call: &BuiltinCall,
        context: &CodeContext,
    ) -> Result<Edit, LoadError> {
        let mut inside = context.inside_file(file)?;
        inside.holds_items = call.is_item;
        let tokens = self.load_file(file, &inside)?.inner;
        if call.is_item {
            Ok(Edit::replace(call.syntax.statement_len(), tokens))
        } else if tokens.len() == 1 {
            Ok(Edit::replace(call.syntax.len(), tokens))
        } else {
            // Without the brackets, `include!("sum.rs") * 2` would double only the last term.
            Ok(Edit::replace(call.syntax.len(), vec![Token::parenthesized(tokens)]))
        }
    }

    fn evaluator(&mut self, context: &CodeContext) -> Evaluator<'_> {
        Evaluator::new(&self.graph[context.owner], self.environment, self.sources)
    }
}
