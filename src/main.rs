//! The `sow` command. It is a crate of its own, so it can use only the library's public interface.

mod cli;
mod disk;
mod server;

fn main() -> std::process::ExitCode {
    cli::main()
}
