//! Reads one crate, and takes each of its lists of tokens through the steps.

use super::{Context, Scope, attributes, proconio_macros};
use crate::bundle::cfg;
use crate::bundle::graph::{Crate, CrateId, Form};
use crate::bundle::sources::Sources;
use crate::bundle::syntax::lex::DEEPEST_NESTING;
use crate::bundle::syntax::{Region, Token, edit, macros, parse_code, refusal_item};
use anyhow::Result;

pub struct Loader<'a> {
    pub context: &'a Context<'a>,
    pub owner: &'a Crate,
    pub id: CrateId,
    pub sources: &'a mut Sources,
}

impl<'a> Loader<'a> {
    pub fn new(context: &'a Context<'a>, id: CrateId, sources: &'a mut Sources) -> Self {
        Loader { context, owner: &context.graph[id], id, sources }
    }

    /// A crate that cannot be inlined becomes a refusal, which counts only if kept code names it.
    pub fn load_crate(&mut self) -> Result<Token> {
        let owner = self.owner;
        self.context.graph.require(self.id)?;
        let cause = match &owner.form {
            Form::Source => match self.read_crate() {
                // The user cannot mend a published crate, and may not need it.
                Err(error) if !owner.is_local => format!("{error:#}"),
                read => return read,
            },
            Form::ProcMacro if proconio_macros::is_imitated(owner) => {
                return Ok(Token::group("{", parse_code(proconio_macros::STAND_IN)));
            }
            Form::ProcMacro => "it is a procedural macro, which runs inside the compiler".into(),
            Form::Native(names) => format!("it links the native library {}", names.join(", ")),
            Form::Unbuilt => "its build script runs only on the judge's platform".into(),
        };
        let cause = format!("cannot inline {}: {cause}", owner.label());
        Ok(Token::group("{", refusal_item(&cause)))
    }

    fn read_crate(&mut self) -> Result<Token> {
        let Crate { root_file, .. } = self.owner;
        let mut body = self.sources.read(root_file, self.owner)?;
        self.expand(&mut body.inner, &Scope::of_crate(&self.owner.name()).for_file(root_file)?)?;
        Ok(body)
    }

    pub fn expand(&mut self, tokens: &mut Vec<Token>, scope: &Scope) -> Result<()> {
        cfg::resolve_options(tokens, self.owner, scope.region);
        if scope.region == Region::Code {
            attributes::apply(tokens, self.owner, self.id == CrateId::PROGRAM);
            let may_declare = scope.holds_items && scope.depth < DEEPEST_NESTING;
            if may_declare && self.expand_declarations(tokens) {
                return self.expand(tokens, &Scope { depth: scope.depth + 1, ..scope.clone() });
            }
        }
        self.expand_groups(tokens, scope)?;
        if scope.call_site.is_none() {
            self.inline_modules(tokens, scope)?;
        }
        self.expand_builtins(tokens, scope)
    }

    fn expand_groups(&mut self, tokens: &mut [Token], scope: &Scope) -> Result<()> {
        edit::try_each_group(tokens, scope.region, |before, group, inside| {
            let is_skipped = match inside {
                Region::Matcher | Region::Quoted => true,
                // What a macro's body means depends on who calls it.
                Region::Arms { .. } => scope.call_site.is_none(),
                // A builtin's arguments are evaluated with it, and may then hold local paths.
                _ => macros::callee(before).is_some_and(|name| self.is_builtin(name)),
            };
            if is_skipped || group.inner.is_empty() {
                return Ok(());
            }
            let scope = scope.for_group(before, group, inside);
            self.expand(&mut group.inner, &scope)
        })
    }
}
