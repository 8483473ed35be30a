//! Evaluates the standard macros whose value depends on the files and the machine of the build.

use super::context::CodeContext;
use crate::bundle::graph::{Crate, Environment};
use crate::bundle::sources::Sources;
use crate::bundle::syntax::macros::Call;
use crate::bundle::syntax::{
    Kind, Origin, Region, Token, arguments, at_bare_name, at_statement_start, intern, parse_code,
};
use proc_macro2::Literal;
use std::path::{Path, PathBuf};

/// A bundle is often public, so it must not hold the value of these variables.
const USER_NAME_VARIABLES: [&str; 3] = ["USER", "USERNAME", "LOGNAME"];

#[derive(Clone, Copy, PartialEq)]
pub enum Builtin {
    Include,
    IncludeStr,
    IncludeBytes,
    Env,
    OptionEnv,
    File,
    Line,
    Column,
    ModulePath,
}

impl Builtin {
    pub const BY_NAME: [(&str, Builtin); 9] = [
        ("include", Builtin::Include),
        ("include_str", Builtin::IncludeStr),
        ("include_bytes", Builtin::IncludeBytes),
        ("env", Builtin::Env),
        ("option_env", Builtin::OptionEnv),
        ("file", Builtin::File),
        ("line", Builtin::Line),
        ("column", Builtin::Column),
        ("module_path", Builtin::ModulePath),
    ];

    pub fn named(name: &str) -> Option<Builtin> {
        for (builtin_name, builtin) in Builtin::BY_NAME {
            if builtin_name == name {
                return Some(builtin);
            }
        }
        None
    }
}

pub struct BuiltinCall<'a> {
    pub builtin: Builtin,
    pub syntax: Call<'a>,
    /// This is where the call stands. In the body of a macro, it is where that macro is called.
    pub origin: Origin,
    /// This is true if the call stands in place of items, and false if it is an expression.
    pub is_item: bool,
}

impl<'a> BuiltinCall<'a> {
    /// Reads the call if `rest` starts with a builtin's name, bare or after `std::` or `core::`.
    pub fn at(before: &[Token], rest: &'a [Token], context: &CodeContext) -> Option<Self> {
        let syntax = Call::with_path(rest)?;
        let builtin = Builtin::named(syntax.name)?;
        if !has_standard_path(before, syntax) {
            return None;
        }
        let origin = context.call_site.or(rest[0].place.origin)?;
        // Inside a macro, only the semicolon hints at where the call will stand.
        let looks_like_item = context.region != Region::Code && syntax.is_terminated;
        let is_item = at_statement_start(before) && (context.holds_items || looks_like_item);
        Some(BuiltinCall { builtin, syntax, origin, is_item })
    }

    pub fn has_bare_name(&self) -> bool {
        self.syntax.path.is_empty()
    }
}

/// Tells whether the call's whole path is `name`, `std::name` or `::std::name`, or so with `core`.
fn has_standard_path(before: &[Token], call: Call) -> bool {
    let is_standard = |root: &Token| root.is_any(&["std", "core"]);
    match call.path {
        [] => at_bare_name(before),
        [root, _colons] => is_standard(root) && at_bare_name(before),
        [_leading_colons, root, _colons] => {
            let continues_path = before.last().is_some_and(|token| token.name().is_some());
            is_standard(root) && !continues_path
        }
        _ => false,
    }
}

/// This says why a call is not replaced by its value.
pub enum NoValue {
    /// The call stays as it is, for example because its argument is a macro's variable.
    LeftToRustc,
    /// The call cannot go into a bundle, for this cause.
    Refused(String),
}

/// This evaluates the builtins as the build of one crate would.
pub struct Evaluator<'a> {
    owner: &'a Crate,
    environment: &'a Environment,
    sources: &'a mut Sources,
}

impl<'a> Evaluator<'a> {
    pub fn new(owner: &'a Crate, environment: &'a Environment, sources: &'a mut Sources) -> Self {
        Evaluator { owner, environment, sources }
    }

    /// Returns the expression that the call stands for.
    pub fn value(
        &mut self,
        call: &BuiltinCall,
        context: &CodeContext,
    ) -> Result<Vec<Token>, NoValue> {
        // In the body of a macro, `line!()` and its like have another value at each call.
        let has_fixed_position = !context.region.is_template() && call.syntax.arguments.is_empty();
        match call.builtin {
            Builtin::IncludeStr | Builtin::IncludeBytes => self.file_content(call),
            Builtin::Env | Builtin::OptionEnv => self.variable_expression(call),
            // The loader expands `include!` itself, because the file's code must be loaded too.
            Builtin::Include => Err(NoValue::LeftToRustc),
            _ if !has_fixed_position => Err(NoValue::LeftToRustc),
            Builtin::Line => Ok(parse_code(&format!("{}u32", call.origin.line))),
            Builtin::Column => Ok(parse_code(&format!("{}u32", call.origin.column))),
            Builtin::File => Ok(vec![Token::string(&self.sources.file(call.origin.file).shown)]),
            Builtin::ModulePath => Ok(vec![Token::string(&context.module_path)]),
        }
    }

    /// Returns the file that the call names. Its path is relative to the file that holds the call.
    pub fn path_argument(&mut self, call: &BuiltinCall) -> Result<PathBuf, NoValue> {
        let relative = self.first_argument(call.syntax)?;
        let calling_file = &self.sources.file(call.origin.file).path;
        let dir = calling_file.parent().ok_or(NoValue::LeftToRustc)?;
        Ok(dir.join(relative))
    }

    /// Evaluates `include_str!` or `include_bytes!`.
    fn file_content(&mut self, call: &BuiltinCall) -> Result<Vec<Token>, NoValue> {
        let path = self.path_argument(call)?;
        let literal = if call.builtin == Builtin::IncludeStr {
            self.sources.read_text(&path).map(|text| Literal::string(&text))
        } else {
            self.sources.read_bytes(&path).map(|bytes| Literal::byte_string(&bytes))
        };
        let Ok(literal) = literal else {
            let shown_path = self.sources.shown(&path, self.owner);
            return Err(NoValue::Refused(format!("cannot read {shown_path}")));
        };
        Ok(vec![Token::new(Kind::Literal, intern(&literal.to_string()))])
    }

    /// Evaluates `env!` or `option_env!`.
    fn variable_expression(&mut self, call: &BuiltinCall) -> Result<Vec<Token>, NoValue> {
        let name = self.first_argument(call.syntax)?;
        let is_optional = call.builtin == Builtin::OptionEnv;
        let value = match self.variable(&name) {
            Ok(value) => value,
            Err(_) if is_optional => {
                return Ok(parse_code("::core::option::Option::None::<&'static str>"));
            }
            Err(not_set) => return Err(not_set),
        };
        if USER_NAME_VARIABLES.contains(&name.as_str()) || Path::new(&value).is_absolute() {
            return Err(NoValue::Refused(format!(
                "`env!({name:?})` would put a local path or a user name in the bundle"
            )));
        }
        let literal = Literal::string(&value);
        if is_optional {
            Ok(parse_code(&format!("::core::option::Option::Some({literal})")))
        } else {
            Ok(parse_code(&literal.to_string()))
        }
    }

    fn variable(&mut self, name: &str) -> Result<String, NoValue> {
        if let Some(set_by_cargo) = self.owner.env.get(name) {
            return Ok(set_by_cargo.clone());
        }
        match self.environment.variable(name) {
            Some(value) => Ok(value),
            None => Err(NoValue::Refused(format!("the environment variable {name} is not set"))),
        }
    }

    fn first_argument(&mut self, call: Call) -> Result<String, NoValue> {
        match arguments(call.arguments).next() {
            Some(argument) => self.constant(argument),
            None => Err(NoValue::LeftToRustc),
        }
    }

    /// Returns the text of a string, a whole number, an `env!` or a `concat!`.
    fn constant(&mut self, expression: &[Token]) -> Result<String, NoValue> {
        if let [literal] = expression {
            if literal.text.bytes().all(|byte| byte.is_ascii_digit()) {
                return Ok(literal.text.to_owned());
            }
            return literal.string_value().ok_or(NoValue::LeftToRustc);
        }
        let call = trailing_call(expression).ok_or(NoValue::LeftToRustc)?;
        match call.name {
            "env" => {
                let name = self.first_argument(call)?;
                self.variable(&name)
            }
            "concat" => {
                let mut text = String::new();
                for part in arguments(call.arguments) {
                    text += &self.constant(part)?;
                }
                Ok(text)
            }
            _ => Err(NoValue::LeftToRustc),
        }
    }
}

/// Returns the `name!(..)` that `expression` ends with, whatever path is in front of it.
fn trailing_call(expression: &[Token]) -> Option<Call<'_>> {
    let name_bang_and_brackets = expression.last_chunk::<3>()?;
    Call::at(name_bang_and_brackets)
}
