//! How far a claim is put in doubt, or narrowed, by the rest of the description.

use super::claiming::{FIRST_ROUND, HAS_STORES, Line, Writer};
use super::parsing::Parsed;
use super::statements::Trigger;

impl Parsed {
    /// It may speak of what happens in a move, and not only of how the game comes out.
    fn is_about_play(&self) -> bool {
        self.mentions("about-play") || !self.mentions("about-outcome")
    }

    /// It may say when something is captured, and not only what becomes of captured seeds.
    pub(super) fn may_capture(&self) -> bool {
        let is_lifting = !self.mentions("capture") && self.mentions("sow") && !self.mentions("if");
        (self.mentions("about-capture")
            || self.mentions("about-landing") && self.mentions("about-gain"))
            && self.mentions("about-occasion")
            && (self.mentions("about-play") || !self.mentions("about-result"))
            && !is_lifting
    }

    pub(super) fn restricts_choice(&self) -> bool {
        self.mentions("about-choice")
            || self.has_opening()
            || self.has_pair(&["2"], &["or", "seed"])
    }

    fn may_except(&self) -> bool {
        self.mentions("about-exception") && self.is_about_play()
    }

    pub(super) fn may_be_grand_slam(&self) -> bool {
        self.mentions("slam")
            || self.mentions("would") && self.mentions("about-capture") && self.mentions("opponent")
    }
}

impl Writer<'_> {
    /// Whether some sentence that was not understood is like that.
    pub(super) fn is_in_doubt(&self, bears: impl Fn(&Parsed) -> bool) -> bool {
        self.others().any(|it| !it.unread.is_empty() && bears(it))
    }

    /// Whether the description has pits that a player claims, though they stay on the board.
    pub(super) fn has_claims(&self) -> bool {
        let may_claim = |it: &Parsed| {
            let is_occasional = ["last", "if", "this"].iter().any(|class| it.mentions(class));
            it.mentions("shows-claims") && it.mentions("pit") && is_occasional
                || it.has_pair(&["pit"], &["belong"])
                    && it.has_pair(&["this"], &["pit"])
                    && !it.mentions("if")
        };
        let claims = |it: &Parsed| it.sense.statements.iter().any(|it| it.has("mark"));
        self.others().any(|it| claims(it) || it.mentions("claimed")) || self.is_in_doubt(may_claim)
    }

    fn has_lay_out(&self) -> bool {
        self.others().flat_map(|it| &it.sense.plain).any(|it| it.1.contains("lay out"))
    }

    /// The next sentence is unread, and may narrow what this one says of captures.
    fn is_qualified(&self) -> bool {
        let mut after = self.all.iter().skip_while(|it| !std::ptr::eq(**it, self.own)).skip(1);
        let narrows = |it: &Parsed| {
            let is_of_captures = it.mentions("about-capture") || it.has_pair(&["in"], &["store"]);
            it.has_pair(&["this"], &["may"])
                || (it.may_except()
                    || is_of_captures
                        && (it.mentions("about-exception")
                            || it.mentions("about-occasion")
                            || it.mentions("this")))
                    && (it.mentions("about-play") || !it.mentions("about-result"))
        };
        after.next().is_some_and(|it| !it.unread.is_empty() && narrows(it))
    }

    pub(super) fn hedge(&self, line: &Line) -> &'static str {
        let demands = line.demands.iter().filter(|it| !it.starts_with("unless"));
        let demands = demands.map(String::as_str).collect::<Vec<_>>().join(" ");
        let is_capture = [" capture", " claim "].iter().any(|it| demands.contains(it));
        let occasion = line.occasion.split(' ').nth(1).unwrap_or_default();
        let bears = |it: &Parsed| match occasion {
            "round" => it.is_later_round,
            "moves" | "game" | "repetition" => {
                it.mentions("about-ending") && (it.mentions("about-occasion") || it.mentions("win"))
            }
            _ if it.is_later_round && !self.own.is_later_round && !it.mentions("last") => false,
            "start" => it.mentions("about-setup") && !it.mentions("about-play"),
            "moving" => it.mentions("about-moving") && it.is_about_play(),
            "lifting" if demands.ends_with("clockwise") => it.mentions("about-direction"),
            "lifting" => it.mentions("skip") || it.mentions("about-sowing") && it.mentions("sow"),
            _ if is_capture && (line.is_converse || demands.starts_with("never")) => {
                it.may_capture()
            }
            _ if is_capture => {
                (it.mentions("about-capture")
                    || demands.contains(" claim ") && it.mentions("claimed"))
                    && it.may_except()
            }
            _ => {
                it.is_about_play() && it.mentions("about-landing")
                    || it.may_except() && it.mentions("about-play")
            }
        };
        let is_rearranged =
            occasion == "start" && demands.contains("every pit") && self.has_lay_out();
        // A pit that is named may be meant for an opening only, and singles may come into play later.
        let is_for_a_time = occasion == "moving"
            && demands.contains("is in ")
            && demands.contains("pit")
            && self.own.opening.is_none()
            && self.is_in_doubt(|it| it.has_opening() || it.has_pair(&["any"], &["pit"]))
            || line.guards.iter().any(|it| it.ends_with("at most 1 and own side is not empty"))
                && self.is_in_doubt(|it| it.mentions("single") && it.mentions("may"));
        let is_in_move = ["landing", "dropping"].contains(&occasion);
        let has_exception = || {
            self.is_qualified() || !line.is_converse && self.spares_slam() && self.slam().is_none()
        };
        match self.is_in_doubt(bears) || is_capture && is_in_move && has_exception() {
            // A board may have stores that its game does not use, and "any pit" is often said loosely.
            _ if HAS_STORES.ends_with(&demands) || line.is_converse && occasion == "moving" => {
                "perhaps "
            }
            _ if !self.own.is_read() || is_rearranged || is_for_a_time => "perhaps ",
            true if line.is_converse || occasion == "start" && demands.contains("every pit") => {
                "perhaps "
            }
            true if occasion == "start" => "",
            true => "usually ",
            false if line.occasion.starts_with("on ") && self.own.mentions("about-custom") => {
                "usually "
            }
            false => "",
        }
    }

    /// The part of the game that the sentence speaks of.
    pub(super) fn scope(&self, line: &Line) -> Vec<String> {
        // A side is empty before its seeds are laid out, too.
        if line.occasion.starts_with("between") && self.has_lay_out() {
            return vec!["own reserve is empty".into()];
        }
        let mut guards: Vec<&str> = Vec::new();
        if !line.occasion.starts_with("on ")
            || line.occasion == "on repetition"
            || line.demands.last().is_some_and(|it| it.starts_with("sometimes"))
                && self.own.opening.is_none()
        {
            return Vec::new();
        }
        let has_opening = self.others().any(|it| it.has_opening());
        guards.extend(self.own.opening.or(has_opening.then_some("turn number is at least 3")));
        // An opening may go on for some turns, as moves that are not made from a pit.
        if (has_opening || self.own.opening.is_some()) && line.occasion != "on moving" {
            guards.push("origin is not nowhere");
        }
        if !self.own.is_later_round && self.all.iter().any(|it| it.is_later_round) {
            guards.push(FIRST_ROUND);
        }
        let is_landing = ["on landing", "on dropping"].contains(&line.occasion.as_str());
        let is_of_claims = line.guards.iter().any(|it| it.starts_with("last is claimed"))
            || line.demands.iter().any(|it| it.contains("last is claimed"));
        let marks = self
            .own
            .sense
            .statements
            .iter()
            .any(|it| it.trigger == Trigger::Landing && it.has("mark"));
        guards.extend(
            (is_landing && !is_of_claims && (marks || self.has_claims()))
                .then_some("last is not claimed"),
        );
        guards.into_iter().map(Into::into).collect()
    }
}
