//! Rulesets that differ from a given one in one small thing.

use crate::diagnostic::Span;
use crate::model::expr::{Expr, ExprKind, PredicateKind, Type};
use crate::model::options::{Allowed, GameOption, Setting};
use crate::model::words::BuiltIn;
use crate::model::{Action, Count, Declaration, Model, Portion};
use crate::program::Ruleset;
use crate::syntax::ast::{ActionKind, Arithmetic, Note, NoteKey, Plain};

/// Changes tried in one rule, definition or declaration.
const CHANGES: usize = 16;
const ALL_CHANGES: usize = 120;

/// Which changes are made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Those that another reader of the source might make.
    Likely,
    /// Also a programmer's: each number and bound off by one, either way.
    All,
}

/// A part of a ruleset that decides something.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    /// As in "rule `harvest`".
    pub(crate) name: String,
    /// As in "harvest".
    pub(crate) word: String,
    pub(crate) span: Span,
    /// The reason given, if the ruleset marks it as assumed.
    pub(crate) assumed: Option<String>,
    part: Part,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Option(usize),
    Declaration(usize),
    Definition(usize),
    Rule(usize),
}

impl Subject {
    pub(crate) fn is_option(&self) -> bool {
        matches!(self.part, Part::Option(_))
    }

    /// Whether it is a rule or a declaration, and not something that they refer to.
    pub(crate) fn acts(&self) -> bool {
        matches!(self.part, Part::Rule(_) | Part::Declaration(_))
    }
}

pub(crate) struct Mutant {
    /// As in "with `2` as 3".
    pub(crate) change: String,
    pub(crate) rules: Ruleset,
}

pub(crate) fn subjects(rules: &Ruleset) -> Vec<Subject> {
    let subject = |name: String, span, notes: &[Note], part| {
        let assumed = notes.iter().find(|it| it.key == NoteKey::Assumed).map(|it| it.text.clone());
        Subject {
            word: name.split('`').nth(1).unwrap_or_default().into(),
            name,
            span,
            assumed,
            part,
        }
    };
    let (model, mut all) = (&rules.model, Vec::new());
    for (at, it) in rules.options.iter().enumerate() {
        let name = format!("option `{}`", it.name.text);
        all.push(subject(name, it.name.span, &it.notes, Part::Option(at)));
    }
    for (at, it) in model.declarations.iter().enumerate() {
        let name = format!("the `{}` line", it.item.keyword());
        all.push(subject(name, it.span, &it.notes, Part::Declaration(at)));
    }
    for (at, it) in model.rules.iter().enumerate() {
        let name = format!("rule `{}`", it.item.name.text);
        all.push(subject(name, it.span, &it.notes, Part::Rule(at)));
    }
    for (at, it) in model.definitions.iter().enumerate() {
        let name = format!("definition `{}`", it.item.name.text);
        all.push(subject(name, it.span, &it.notes, Part::Definition(at)));
    }
    all
}

/// An option's other values; of a range, those next to the present one and the `hinted`.
pub(crate) fn other_values(option: &GameOption, hinted: &[i32]) -> Vec<String> {
    let values = match (&option.allowed, &option.value) {
        (Allowed::Among(all), _) => all.clone(),
        (Allowed::Between(least, most), Setting::Number(now)) => {
            let near = hinted.iter().copied().chain([now + 1, now - 1]);
            near.filter(|it| (least..=most).contains(&it)).map(Setting::Number).collect()
        }
        _ => Vec::new(),
    };
    values.iter().filter(|it| **it != option.value).take(CHANGES).map(Setting::to_string).collect()
}

/// The changes that leave a valid ruleset.
pub(crate) fn mutants(rules: &Ruleset, subject: &Subject, reach: Reach) -> Vec<Mutant> {
    if let Part::Option(at) = subject.part {
        let name = &rules.options[at].name.text;
        let set = |value: String| {
            let rules = rules.with_options([(name, &value)]).ok()?;
            Some(Mutant { change: format!("with {name}={value}"), rules })
        };
        return other_values(&rules.options[at], &[]).into_iter().filter_map(set).collect();
    }
    let altered = (0..if reach == Reach::All { ALL_CHANGES } else { CHANGES }).map_while(|site| {
        let mut model = Model::clone(&rules.model);
        let mut mutator = Mutator { rules, reach, sites_to_pass: site, change: None };
        mutator.part(&mut model, subject.part);
        Some((mutator.change?, model))
    });
    let lowered = |(change, model)| Some(Mutant { change, rules: rules.with_model(model).ok()? });
    altered.filter_map(lowered).collect()
}

/// Walks a tree, and makes a change at one of the sites that it passes.
struct Mutator<'a> {
    rules: &'a Ruleset,
    reach: Reach,
    sites_to_pass: usize,
    change: Option<String>,
}

impl Mutator<'_> {
    /// Whether this is the site. `change` describes it, given the text at `span`.
    fn changes(&mut self, span: Span, change: impl FnOnce(String) -> String) -> bool {
        let is_here = self.change.is_none() && self.sites_to_pass == 0;
        self.sites_to_pass = self.sites_to_pass.saturating_sub(1);
        if is_here {
            let text = &self.rules.model.sources[span.file].text;
            let words = text.get(span.start..span.end).unwrap_or_default().split_whitespace();
            self.change = Some(change(format!("`{}`", words.collect::<Vec<_>>().join(" "))));
        }
        is_here
    }

    fn drops(&mut self, span: Span) -> bool {
        self.changes(span, |text| format!("without {text}"))
    }

    fn part(&mut self, model: &mut Model, part: Part) {
        match part {
            Part::Option(_) => {}
            Part::Definition(at) => self.expr(&mut model.definitions[at].item.meaning),
            Part::Declaration(at) => {
                let declaration = &mut model.declarations[at];
                self.declaration(&mut declaration.item, declaration.span);
            }
            Part::Rule(at) if self.changes(model.rules[at].span, |_| "without it".into()) => {
                model.rules.remove(at);
            }
            Part::Rule(at) => {
                let (rule, is_thorough) = (&mut model.rules[at].item, self.reach == Reach::All);
                rule.guard.take_if(|guard| !self.is_settled(guard) && self.drops(guard.span));
                rule.guard.iter_mut().chain(&mut rule.occurrences).for_each(|it| self.expr(it));
                rule.occurrences
                    .iter_mut()
                    .filter(|_| is_thorough)
                    .for_each(|it| self.off_by_one(it));
                self.actions(&mut rule.body);
            }
        }
    }

    /// What the options decide is varied by way of the options.
    fn is_settled(&self, expr: &Expr) -> bool {
        self.rules.settled.contains_key(&expr.span)
    }

    fn declaration(&mut self, declaration: &mut Declaration, span: Span) {
        match declaration {
            Declaration::Board { columns, .. } => self.expr(columns),
            Declaration::Start(start) => {
                start.fillings.iter_mut().for_each(|it| self.expr(&mut it.seeds));
            }
            Declaration::Sow(sowing) => {
                self.expr(&mut sowing.way);
                sowing
                    .skips
                    .retain(|skip| !self.changes(skip.span, |it| format!("not skipping {it}")));
                if sowing.skips.is_empty() && self.changes(span, |_| "skipping `origin`".into()) {
                    sowing.skips.push(Expr::built_in(BuiltIn::Origin, span));
                }
                if sowing.own_store && self.changes(span, |_| "sowing into no store".into()) {
                    (sowing.own_store, sowing.other_store) = (false, false);
                }
                if sowing.own_store
                    && self.changes(span, |_| "changing which stores are sown".into())
                {
                    sowing.other_store ^= true;
                }
                sowing.skips.iter_mut().chain(&mut sowing.dropping).for_each(|it| self.expr(it));
            }
            Declaration::Race { first_starts, .. } => {
                *first_starts ^=
                    self.changes(span, |_| "with the other player moving after the race".into());
            }
            Declaration::PlayFrom(expr)
            | Declaration::Score(expr)
            | Declaration::Rounds { count: expr, .. } => self.expr(expr),
            _ => {}
        }
    }

    fn actions(&mut self, actions: &mut Vec<Action>) {
        if actions.len() > 1 {
            let gives_name =
                |it: &Action| matches!(it.kind, ActionKind::Let { .. } | ActionKind::Choose { .. });
            actions.retain(|action| gives_name(action) || !self.drops(action.span));
        }
        for Action { kind, span } in actions {
            let mover = || Expr::built_in(BuiltIn::Mover, *span);
            let instead = |other: &'static str| move |text| format!("with {text} as `{other}`");
            match kind {
                ActionKind::If { condition, then, otherwise } => {
                    self.expr(condition);
                    self.actions(then);
                    self.actions(otherwise);
                }
                ActionKind::ForPlayers(body)
                | ActionKind::ForPlayer { body, .. }
                | ActionKind::ForPits { body, .. }
                | ActionKind::Repeat { body, .. } => self.actions(body),
                ActionKind::Capture { player, seeds: Portion { count, from, .. } } => {
                    if player.is_none()
                        && self.changes(*span, |it| format!("with {it} for the opponent"))
                    {
                        *player = Some(Expr::built_in(BuiltIn::Opponent, *span));
                    }
                    player.iter_mut().chain(count).chain([from]).for_each(|it| self.expr(it));
                }
                ActionKind::Plain(Plain::Draw) if self.changes(*span, instead("mover wins")) => {
                    *kind = ActionKind::Wins(mover());
                }
                ActionKind::Plain(Plain::Pass) if self.changes(*span, instead("mover loses")) => {
                    *kind = ActionKind::Loses(mover());
                }
                ActionKind::Wins(_) | ActionKind::Loses(_)
                    if self.changes(*span, instead("draw")) =>
                {
                    *kind = ActionKind::Plain(Plain::Draw);
                }
                ActionKind::Require(expr)
                | ActionKind::Prefer(expr)
                | ActionKind::Let { value: expr, .. }
                | ActionKind::Choose { from: expr, .. }
                | ActionKind::Change { pits: expr, .. }
                | ActionKind::Fill { share: expr, .. }
                | ActionKind::Sow { at: expr, .. }
                | ActionKind::Go(expr)
                | ActionKind::Relay(expr)
                | ActionKind::Starts(expr) => self.expr(expr),
                ActionKind::PreferExtreme { .. }
                | ActionKind::Discard(_)
                | ActionKind::Move { .. }
                | ActionKind::Give { .. }
                | ActionKind::Mark { .. }
                | ActionKind::Set { .. }
                | ActionKind::Wins(_)
                | ActionKind::Loses(_)
                | ActionKind::Unknown(_)
                | ActionKind::Plain(_) => {}
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        const OPPOSITES: [(BuiltIn, BuiltIn); 5] = [
            (BuiltIn::Clockwise, BuiltIn::Anticlockwise),
            (BuiltIn::EitherWay, BuiltIn::Anticlockwise),
            (BuiltIn::Forward, BuiltIn::Backward),
            (BuiltIn::Mover, BuiltIn::Opponent),
            (BuiltIn::Winner, BuiltIn::Loser),
        ];
        if self.is_settled(expr) {
            return;
        }
        let span = expr.span;
        if self.reach == Reach::All
            && expr.ty == Type::Truth
            && self.changes(span, |it| format!("with {it} the other way round"))
        {
            *expr = Expr::new(ExprKind::Not(expr.clone()), Type::Truth, span);
            return;
        }
        match &mut *expr.kind {
            ExprKind::Number(number) => {
                let more = *number + 1;
                if self.changes(span, |text| format!("with {text} as `{more}`")) {
                    *number = more;
                } else if self.reach == Reach::All
                    && self.changes(span, |text| format!("with {text} as `{}`", more - 2))
                {
                    *number -= 1;
                }
            }
            ExprKind::BuiltIn(word) => {
                let both_ways = OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
                if let Some((_, other)) = both_ways.into_iter().find(|it| it.0 == *word)
                    && self.changes(span, |text| format!("with {text} as `{}`", other.written()))
                {
                    *word = other;
                }
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let is_open = !self.is_settled(left) && !self.is_settled(right);
                let halves = [(left.span, &*right), (right.span, &*left)];
                if let Some((_, kept)) = halves.iter().find(|it| is_open && self.drops(it.0)) {
                    // One pit that stands for a group is still a group.
                    let (kept, is_group) = (Expr::clone(kept), expr.ty.is_group());
                    match is_group {
                        true => *expr.kind = ExprKind::And(kept.clone(), kept),
                        false => *expr = kept,
                    }
                    return;
                }
                self.expr(left);
                self.expr(right);
            }
            ExprKind::Test(subject, said) | ExprKind::Quantified(_, subject, said) => {
                self.expr(subject);
                match &mut said.kind {
                    PredicateKind::In(other) | PredicateKind::Is(other) => self.expr(other),
                    PredicateKind::Counts(counts)
                    | PredicateKind::Holds(counts, _)
                    | PredicateKind::Held(counts) => {
                        counts.iter_mut().for_each(|it| self.count(it))
                    }
                    _ => {}
                }
            }
            ExprKind::Run { way, whilst, .. } => {
                whilst.iter_mut().chain([way]).for_each(|it| self.expr(it));
            }
            ExprKind::Arithmetic(_, left, right)
            | ExprKind::Except(left, right)
            | ExprKind::Where(left, right) => {
                [left, right].into_iter().for_each(|it| self.expr(it))
            }
            ExprKind::Conditional(test, then, otherwise) => {
                [test, then, otherwise].into_iter().for_each(|it| self.expr(it));
            }
            ExprKind::Member(inner, _)
            | ExprKind::Prefix(_, inner)
            | ExprKind::Not(inner)
            | ExprKind::At(_, inner)
            | ExprKind::CouldCapture(_, inner)
            | ExprKind::CouldMove(_, inner)
            | ExprKind::Step { count: Some(inner), .. } => self.expr(inner),
            _ => {}
        }
    }

    fn count(&mut self, count: &mut Count) {
        let is_thorough = self.reach == Reach::All;
        match count {
            Count::Exactly(expr)
            | Count::AtLeast(expr)
            | Count::AtMost(expr)
            | Count::MoreThan(expr)
            | Count::FewerThan(expr) => {
                if is_thorough && !matches!(*expr.kind, ExprKind::Number(_)) {
                    self.off_by_one(expr);
                }
                self.expr(expr);
            }
            Count::Between(..) | Count::Even | Count::Odd => {}
        }
        let changed = match count.clone() {
            Count::Exactly(it) if is_thorough => vec![
                (it.span, "at least", Count::AtLeast(it.clone())),
                (it.span, "at most", Count::AtMost(it)),
            ],
            Count::AtLeast(it) | Count::AtMost(it) if is_thorough => {
                vec![(it.span, "exactly", Count::Exactly(it))]
            }
            _ => Vec::new(),
        };
        if let Some((.., other)) = changed.into_iter().find(|(span, how, _)| {
            self.changes(*span, |it| format!("with {it} read as {how} that"))
        }) {
            *count = other;
        }
        if let Count::Between(least, most) = count {
            let range = format!("`{least} to {most}`");
            for (end, by) in [(0, 1), (0, -1), (1, 1), (1, -1)].into_iter().filter(|_| is_thorough)
            {
                let (from, to) = (*least + by * (1 - end), *most + by * end);
                if self.changes(Span::default(), |_| format!("with {range} as `{from} to {to}`")) {
                    (*least, *most) = (from, to);
                }
            }
        }
    }

    fn off_by_one(&mut self, expr: &mut Expr) {
        for (sign, word) in [(Arithmetic::Add, "more"), (Arithmetic::Subtract, "less")] {
            if self.changes(expr.span, |it| format!("with one {word} than {it}")) {
                let one = Expr::new(ExprKind::Number(1), Type::Number, expr.span);
                *expr = Expr::new(
                    ExprKind::Arithmetic(sign, expr.clone(), one),
                    Type::Number,
                    expr.span,
                );
            }
        }
    }
}
