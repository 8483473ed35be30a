//! Evaluates the standard macros whose value depends on the files and the machine of the build.

use super::{Loader, Scope};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::{
    Kind, Origin, Region, Token, arguments, at_bare_name, at_statement_start, parse_code, refusal,
};
use crate::files;
use anyhow::{Context, Result, ensure};
use proc_macro2::Literal;
use std::path::{Path, PathBuf};

#[rustfmt::skip]
pub const NAMES: &[&str] = &[
    "include", "include_str", "include_bytes", "env", "option_env", "file", "line", "column",
    "module_path",
];

impl Loader<'_> {
    pub(super) fn is_builtin(&self, name: &str) -> bool {
        NAMES.contains(&name) && !self.context.redefined.contains(&name)
    }

    pub(super) fn expand_builtins(&mut self, tokens: &mut Vec<Token>, scope: &Scope) -> Result<()> {
        edit::try_rewrite(tokens, |before, rest| {
            let call = Call::with_path(rest).filter(|call| self.is_standard(before, call))?;
            let origin = scope.call_site.or(rest[0].place.origin)?;
            let value = match call.name {
                "include" => return self.include(call, origin, at_statement_start(before), scope),
                "include_str" | "include_bytes" => {
                    self.path_argument(call, origin)?.and_then(|path| self.embed_file(call, &path))
                }
                "env" | "option_env" => {
                    self.first_argument(call)?.and_then(|name| self.embed_variable(call, &name))
                }
                // In a macro's body these describe its caller, and so describe the bundle.
                _ if scope.region.is_template() || !call.arguments.is_empty() => return None,
                "line" => Ok(parse_code(&format!("{}u32", origin.line))),
                "column" => Ok(parse_code(&format!("{}u32", origin.column))),
                "file" => Ok(vec![Token::string(&self.sources.file(origin.file).shown)]),
                _ => Ok(vec![Token::string(&scope.module_path)]),
            };
            Some(Ok(Edit::replace(
                call.len(),
                value.unwrap_or_else(|cause| refusal(&cause.to_string())),
            )))
        })
    }

    /// Whether this is one of [`NAMES`], bare or through `std::` or `core::`.
    fn is_standard(&self, before: &[Token], call: &Call) -> bool {
        let is_std = |root: &Token| root.is_any(&["std", "core"]) && NAMES.contains(&call.name);
        match call.path {
            [] => at_bare_name(before) && self.is_builtin(call.name),
            [root, _] => at_bare_name(before) && is_std(root),
            [_, root, _] => before.last().and_then(Token::name).is_none() && is_std(root),
            _ => false,
        }
    }

    fn include(
        &mut self,
        call: Call,
        origin: Origin,
        starts_statement: bool,
        scope: &Scope,
    ) -> Option<Result<Edit>> {
        // In a macro, only the semicolon hints at where the call will stand.
        let is_item = starts_statement
            && (scope.holds_items || (scope.region != Region::Code && call.is_terminated));
        let path = self.path_argument(call, origin)?;
        match path.and_then(|path| self.read_included(&path, scope, is_item)) {
            Ok(items) if is_item => Some(Edit::replace(call.statement_len(), items)),
            Ok(token) if token.len() == 1 => Some(Edit::replace(call.len(), token)),
            Ok(expression) => Some(Edit::replace(call.len(), vec![Token::group("(", expression)])),
            Err(error) if scope.is_certain => {
                return Some(Err(error.context(self.sources.describe(Some(origin)))));
            }
            Err(_) => Some(Edit::replace(call.len(), refusal("this `include!` cannot be read"))),
        }
        .map(Ok)
    }

    fn read_included(&mut self, path: &Path, scope: &Scope, is_item: bool) -> Result<Vec<Token>> {
        let mut file = self.sources.read(path, self.owner)?;
        self.expand(&mut file.inner, &Scope { holds_items: is_item, ..scope.for_file(path)? })?;
        Ok(file.inner)
    }

    fn embed_file(&mut self, call: Call, path: &Path) -> Result<Vec<Token>> {
        self.sources.look_for(path);
        let literal = match call.name {
            "include_str" => files::read_utf8(path).map(|text| Literal::string(&text)),
            _ => files::read(path).map(|bytes| Literal::byte_string(&bytes)),
        };
        let unreadable = || format!("cannot read {}", self.sources.shown(path, self.owner));
        Ok(vec![Token::new(Kind::Literal, literal.with_context(unreadable)?.to_string())])
    }

    fn embed_variable(&self, call: Call, name: &str) -> Result<Vec<Token>> {
        let is_optional = call.name == "option_env";
        let value = match self.variable(name) {
            Err(_) if is_optional => {
                return Ok(parse_code("::core::option::Option::None::<&'static str>"));
            }
            value => value?,
        };
        ensure!(
            !matches!(name, "USER" | "USERNAME" | "LOGNAME") && !Path::new(&value).is_absolute(),
            "`env!({name:?})` would put a local path or a user name in the bundle"
        );
        Ok(parse_code(&match Literal::string(&value) {
            value if is_optional => format!("::core::option::Option::Some({value})"),
            value => value.to_string(),
        }))
    }

    fn variable(&self, name: &str) -> Result<String> {
        let value =
            self.owner.env.get(name).cloned().or_else(|| self.context.environment.variable(name));
        value.with_context(|| format!("the environment variable {name} is not set"))
    }

    fn path_argument(&self, call: Call, origin: Origin) -> Option<Result<PathBuf>> {
        let dir = self.sources.file(origin.file).path.parent()?;
        Some(self.first_argument(call)?.map(|path| dir.join(path)))
    }

    fn first_argument(&self, call: Call) -> Option<Result<String>> {
        self.constant(arguments(call.arguments).next()?)
    }

    /// The value of a literal, `env!` or `concat!`. `None` for anything else, which leaves the call.
    fn constant(&self, tokens: &[Token]) -> Option<Result<String>> {
        if let [literal] = tokens {
            let is_number = literal.text.bytes().all(|byte| byte.is_ascii_digit());
            return literal.string_value().or(is_number.then(|| literal.text.clone())).map(Ok);
        }
        let call = Call::at(&tokens[tokens.len().checked_sub(3)?..])?;
        match call.name {
            "env" => Some(self.first_argument(call)?.and_then(|name| self.variable(&name))),
            "concat" => arguments(call.arguments).map(|part| self.constant(part)).collect(),
            _ => None,
        }
    }
}
