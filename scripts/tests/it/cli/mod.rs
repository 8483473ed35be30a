//! Tests of the commands that create, find and hand over problems.

mod addresses;
mod alias;
mod bundle_to_file;
mod choosing_problems;
mod debug;
mod help;
mod import;
mod import_data;
mod list;
mod listen;
mod members;
mod new;
mod stored_settings;
mod submit;
mod submit_judge;
mod submit_warnings;
mod watch;
mod wsl;
