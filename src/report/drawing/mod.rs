//! Boards and plots as SVG. Figures, reports and the workbench all draw with this.

pub(crate) mod animation;
pub(crate) mod board;
pub(crate) mod key;
mod layout;
pub(crate) mod plot;
mod seeds;
#[cfg(test)]
mod tests;

/// Black on white, as a figure is printed. Pages lay their colours over it.
pub(crate) const STYLE: &str = include_str!("style.css");
