//! Reads a crate's files, and takes each list of tokens in them through the steps of loading.
//!
//! All recursion into brackets and files is here. The steps' own modules read no source file.

use super::builtins::{Builtin, BuiltinCall, Evaluator, NoValue};
use super::context::CodeContext;
use super::known_macros::KnownMacros;
use super::modules::{self, ModuleDeclaration};
use super::{attributes, declaring_calls, proconio};
use crate::bundle::LoadError;
use crate::bundle::cfg;
use crate::bundle::graph::{CrateId, Environment, Form, Graph};
use crate::bundle::macro_graph::CallSite;
use crate::bundle::sources::Sources;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{Region, Token, intern, macros, parse_code, refusal, refusal_item};
use anyhow::{Context, anyhow};
use std::path::Path;

pub struct Loader<'a> {
    graph: &'a Graph,
    environment: &'a Environment,
    known_macros: &'a KnownMacros,
    sources: &'a mut Sources,
}

impl<'a> Loader<'a> {
    pub fn new(
        graph: &'a Graph,
        environment: &'a Environment,
        known_macros: &'a KnownMacros,
        sources: &'a mut Sources,
    ) -> Self {
        Loader { graph, environment, known_macros, sources }
    }

    /// Returns the crate's code as one block. A crate that cannot be inlined becomes a refusal,
    /// which counts only if code that stays in the bundle names the crate.
    pub fn load_crate(&mut self, id: CrateId) -> Result<Token, LoadError> {
        let owner = &self.graph[id];
        if owner.is_postponed {
            return Ok(Token::block(Vec::new()));
        }
        self.graph.require(id)?;
        let cause = match &owner.form {
            Form::Source => match self.load_root_file(id) {
                Ok(body) => return Ok(body),
                Err(error) if owner.is_local => return Err(error),
                // The user cannot mend a published crate, and may not need it.
                Err(error) => error.to_string(),
            },
            Form::ProcMacro if proconio::is_imitated(owner) => {
                return Ok(Token::block(parse_code(proconio::STAND_IN)));
            }
            Form::ProcMacro => "it is a procedural macro, which runs inside the compiler".into(),
            Form::Native(names) => format!("it links the native library {}", names.join(", ")),
            Form::Unbuilt => "its build script runs only on the judge's platform".into(),
        };
        let message = format!("cannot inline {}: {cause}", owner.label());
        Ok(Token::block(refusal_item(&message)))
    }

    /// Loads a macro's arms with the features, variables and folder of one of its callers.
    pub fn load_macro_arms(
        &mut self,
        arms: &mut Vec<Token>,
        call_site: CallSite,
    ) -> Result<(), LoadError> {
        self.load_list(arms, &CodeContext::of_macro_arms(call_site))
    }

    fn load_root_file(&mut self, id: CrateId) -> Result<Token, LoadError> {
        let owner = &self.graph[id];
        let context = CodeContext::of_crate(id, &owner.name()).inside_file(&owner.root_file)?;
        self.load_file(&owner.root_file, &context)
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
        let owner = &self.graph[context.owner];
        cfg::resolve_options(tokens, owner, context.region);
        if context.region == Region::Code {
            attributes::apply(tokens, context.owner, self.graph);
            if self.expand_declaring_calls(tokens, context) {
                return self.load_list(tokens, &context.inside_expansion());
            }
        }
        self.load_groups(tokens, context)?;
        if context.call_site.is_none() {
            self.inline_modules(tokens, context)?;
        }
        self.expand_builtins(tokens, context)
    }

    /// Returns whether any call was expanded.
    fn expand_declaring_calls(&self, tokens: &mut Vec<Token>, context: &CodeContext) -> bool {
        if !context.holds_items || !context.may_nest_deeper() {
            return false;
        }
        let declaring = self.known_macros.declaring();
        declaring_calls::expand(tokens, context.owner, declaring, self.graph, self.sources)
    }

    fn load_groups(
        &mut self,
        tokens: &mut [Token],
        context: &CodeContext,
    ) -> Result<(), LoadError> {
        edit::try_each_group(tokens, context.region, |before, group, region| {
            let is_skipped = match region {
                Region::Matcher | Region::Quoted => true,
                // The body of a macro is loaded later, once for each of its callers.
                Region::Arms { .. } => context.call_site.is_none(),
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
            Err(cause) => return Ok(Token::block(refusal_item(&cause.to_string()))),
        };

        let mut inside =
            context.inside_file(&file.path).with_context(|| format!("{place}: module `{name}`"))?;
        inside.enter_module(name);
        inside.file_stem = file.stem;
        let mut body = self.load_file(&file.path, &inside)?;
        if let Some(first) = body.inner.first_mut() {
            first.place.trivia = intern(&format!("\n{}", first.place.trivia));
        }
        Ok(body)
    }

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
            Ok(Edit::replace(call.syntax.len(), vec![Token::parenthesized(tokens)]))
        }
    }

    fn evaluator(&mut self, context: &CodeContext) -> Evaluator<'_> {
        Evaluator::new(&self.graph[context.owner], self.environment, self.sources)
    }
}
