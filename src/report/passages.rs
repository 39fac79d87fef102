//! The parts of a report, said once for both the terminal and a page.

use super::diagram;
use crate::diagnostic::Span;
use crate::engine::Game;
use crate::engine::event::Unobserved;
use crate::program::Ruleset;
use crate::text::words::wrapped;

pub(crate) enum Passage {
    Text(String),
    /// One of a list, with what bears it out.
    Point(String, Vec<Passage>),
    /// As it stands, or after its legal move of this number.
    Board(Box<Game>, Option<usize>),
    /// A position's text, and perhaps how it was come by.
    Position(String, Option<&'static str>),
    /// A statement of a ruleset, with its file and line.
    Quotation {
        place: String,
        text: String,
    },
    /// What would swamp a terminal, where nothing can be folded away.
    OnPages(Vec<Passage>),
    /// What stands for that in a terminal.
    InTerminals(String),
}

impl Passage {
    pub(super) fn board(game: &Game) -> Passage {
        Passage::Board(Box::new(game.clone()), None)
    }

    /// The statements that begin at these places, each with the lines indented under it.
    pub(super) fn quoting(
        lead: &str,
        rules: &Ruleset,
        statements: impl IntoIterator<Item = Span>,
    ) -> Option<Passage> {
        let quotation = |span: Span| {
            let (place, source) = (rules.place(span), &rules.model.sources[span.file]);
            let mut lines = source.text.lines().skip(place.line - 1);
            let first = lines.next();
            let under = lines.take_while(|line| line.starts_with(char::is_whitespace));
            let text = first.into_iter().chain(under).collect::<Vec<_>>().join("\n");
            Passage::Quotation { place: format!("{}:{}", place.file, place.line), text }
        };
        let mut passages = vec![Passage::Text(lead.into())];
        passages.extend(statements.into_iter().map(quotation));
        (passages.len() > 1).then_some(Passage::OnPages(passages))
    }
}

pub(super) fn text(passages: &[Passage], margin: &str) -> String {
    let one = |passage: &Passage| match passage {
        Passage::Text(words) | Passage::InTerminals(words) => wrapped(margin, words),
        Passage::Point(words, under) => {
            wrapped(&format!("{margin}- "), words) + &text(under, &format!("{margin}  "))
        }
        Passage::Board(game, ply) => {
            let mut game = game.clone();
            ply.inspect(|&ply| game.play_nth(ply, &mut Unobserved));
            diagram::board(&game, margin)
        }
        Passage::Position(position, origin) => {
            let origin = origin.map(|it| format!(" ({it})")).unwrap_or_default();
            format!("{margin}Position: {position}{origin}\n")
        }
        Passage::Quotation { .. } | Passage::OnPages(_) => String::new(),
    };
    passages.iter().map(one).collect()
}
