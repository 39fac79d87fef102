//! `sow replay`

use std::fmt;
use std::io::{self, Read};

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::Report;
use super::show::Standing;
use crate::diagnostic::{Error, Mistake, Problem, Status};
use crate::engine::Game;
use crate::limits;
use crate::program::Ruleset;
use crate::records::corrections::{Corrections, Slip};
use crate::records::reader::Transcripts;
use crate::records::replaying::{Replay, ReplayOptions};
use crate::records::transcript::Transcript;
use crate::records::writing::Form;
use crate::report::diagram;
use crate::report::narration::Narrator;
use crate::report::pages::replay::ReplayPage;
use crate::report::replaying::{Tally, suggestions, verdict};
use crate::text::words::{folded, wrapped};

/// Rulesets kept from one game to the next.
const RULESETS_KEPT: usize = 64;

/// One game of a file, read as far as it can be without its rules.
#[derive(Clone, Debug)]
pub struct RecordedGame {
    /// "games.ogn, game 3"
    pub(super) title: String,
    pub(super) transcript: Result<Transcript, Problem>,
    pub(super) warnings: Vec<Problem>,
    number: u64,
    is_alone: bool,
}

/// The games of a file, one in memory at a time. A file that cannot be read is one game that cannot.
pub fn read_games<'a, R: Read + 'a>(
    name: &str,
    input: io::Result<R>,
    game_per_line: bool,
) -> impl Iterator<Item = RecordedGame> + use<'a, R> {
    let opened = input
        .map_err(|it| Problem::unreadable(name, &it))
        .and_then(|it| Transcripts::new(name, it));
    let mut next = opened.as_ref().err().cloned().map(Err);
    let mut games = opened.ok().map(|it| it.by_line(game_per_line));
    let name = name.to_owned();
    (1..).map_while(move |number| {
        let transcript = next.take().or_else(|| games.as_mut()?.next())?;
        let mut warnings = games.as_mut().map(Transcripts::warnings).unwrap_or_default();
        next = games.as_mut().and_then(Transcripts::next);
        // What follows the last game and is no game has nothing else to go with.
        warnings
            .extend(games.iter_mut().filter(|_| next.is_none()).flat_map(Transcripts::warnings));
        let is_alone = number == 1 && next.is_none();
        let transcript = match transcript {
            Ok(it) if is_alone && it.is_empty() => {
                Err(Problem::unreadable(&name, &io::Error::other("it holds no moves")))
            }
            transcript => transcript,
        };
        let title = if is_alone { name.clone() } else { format!("{name}, game {number}") };
        Some(RecordedGame { title, transcript, warnings, number, is_alone })
    })
}

impl RecordedGame {
    /// Whether its file holds no other.
    pub fn is_alone(&self) -> bool {
        self.is_alone
    }

    /// Whether the file could not be read beyond here, so that games may be missing.
    pub fn ends_reading(&self) -> bool {
        self.transcript.is_err()
    }

    pub(crate) fn names_its_game(&self) -> bool {
        self.transcript.as_ref().is_ok_and(|it| it.heading().is_ok_and(|it| it.game.is_some()))
    }

    /// Why it cannot be read under any rules, if so.
    pub fn fault(&self) -> Option<Problem> {
        self.transcript.as_ref().map_or_else(|it| Some(it.clone()), |it| it.heading().err())
    }
}

/// The game that a record names, and its options.
type RulesKey = (Option<String>, Vec<(String, String)>);

/// Replays games one after another, and keeps count. Its `Display` is that count.
///
/// ```
/// use sowlang::{Replayer, Report, Status};
///
/// let mut replayer = Replayer::new(None, &[], Default::default());
/// let record = "[Variant \"Oware\"]\n1. F f 2. F";
/// for game in sowlang::read_games("mine.ogn", Ok(record.as_bytes()), false) {
///     let replayed = replayer.replay(game);
///     assert_eq!(replayed.status(), Status::Disagrees);
///     assert!(replayed.to_string().contains("ply 3 was B, not F"));
/// }
/// ```
pub struct Replayer {
    rules: Option<Ruleset>,
    /// A record that names another game is replayed under that.
    heeds_names: bool,
    settings: Vec<(String, String)>,
    options: ReplayOptions,
    known: FxHashMap<RulesKey, Ruleset>,
    tally: Tally,
    has_evidence: bool,
    page: Option<ReplayPage>,
}

impl Replayer {
    /// Without `rules`, each record names a built-in game. The `settings` overrule a record's options.
    pub fn new(
        rules: Option<Ruleset>,
        settings: &[(String, String)],
        options: ReplayOptions,
    ) -> Replayer {
        let (known, tally) = Default::default();
        Replayer {
            rules,
            heeds_names: false,
            settings: settings.into(),
            options,
            known,
            tally,
            has_evidence: false,
            page: None,
        }
    }

    /// Also draws the games from here on, for [`Replayer::page`].
    pub fn drawing(self) -> Replayer {
        Replayer { page: Some(ReplayPage::default()), ..self }
    }

    /// Uses its rules only for records that name them, or no game.
    pub(crate) fn heeding_names(self) -> Replayer {
        Replayer { heeds_names: true, ..self }
    }

    /// Checks all that a record states, up to the first disagreement, and looks for what would mend that.
    pub fn replay(&mut self, game: RecordedGame) -> Replayed {
        let RecordedGame { title, transcript, mut warnings, number, .. } = game;
        self.options.proven.take_if(|_| number == 1);
        self.has_evidence |= !transcript.as_ref().is_ok_and(Transcript::is_empty);
        let played = transcript.map_err(Error::from).and_then(|transcript| {
            let mut replay = transcript.replay(&self.rules_for(&transcript)?, &mut self.options)?;
            replay.settings = transcript.mending_settings(&replay.reading, self.options);
            warnings.extend(transcript.strangers(&replay.game().rules));
            if transcript.is_trial() && replay.reading.record.start.is_some() {
                let start = replay.reading.start().position();
                warnings
                    .push(Problem::new(format!("{title} has its own start, {start}")).warning());
            }
            Ok(Played { corrections: transcript.corrections(&replay.reading), transcript, replay })
        });
        self.tally.add(played.as_ref().ok().map(|it| &it.replay.reading));
        let is_repeat = played.as_ref().is_ok_and(|it| self.tally.failures.add(&title, &it.replay));
        if let Some(page) = &mut self.page {
            page.warn(warnings.clone());
            match &played {
                Ok(it) => {
                    page.add((&title, number), &it.transcript, &it.replay, it.corrections.as_ref())
                }
                Err(error) => page.refuse(&title, error),
            }
        }
        Replayed { title, played, warnings, is_repeat }
    }

    fn rules_for(&mut self, transcript: &Transcript) -> Result<Ruleset, Error> {
        let heading = transcript.heading()?;
        let game = heading.game.as_ref().filter(|_| self.rules.is_none() || self.heeds_names);
        let key = (game.map(|game| game.text.clone()), heading.options.clone());
        if let Some(rules) = self.known.get(&key) {
            return Ok(rules.clone());
        }
        let rules = match (&self.rules, game) {
            (Some(rules), None) => rules.clone(),
            (Some(rules), Some(game)) if folded(&game.text) == folded(rules.name()) => {
                rules.clone()
            }
            (given, Some(game)) => {
                let named = Ruleset::built_in(&game.text).map_err(|error| {
                    let mistake = Mistake::of(&error.problems()[0], game.span);
                    mistake
                        .command("`sow list` shows the games; or give the rules with --rules")
                        .locate(&transcript.source)
                })?;
                given.clone().filter(|it| it.name() == named.name()).unwrap_or(named)
            }
            (None, None) => {
                let message = format!("{} does not say which game it is", transcript.source.name);
                let help = "give the rules, as in --rules uril; `sow identify` can find them";
                return Err(Problem::new(message).with_command(help).into());
            }
        };
        let rules = transcript
            .options_applied(&rules.with_options(self.settings.clone())?, &self.settings)?;
        if self.known.len() == RULESETS_KEPT {
            self.known.clear();
        }
        Ok(self.known.entry(key).or_insert(rules).clone())
    }

    /// How many games it has been given.
    pub fn games(&self) -> usize {
        self.tally.total()
    }

    /// If many games disagree: each cause, with how many games have it and the one where it comes soonest.
    pub fn causes(&self) -> String {
        self.tally.failures.text()
    }

    /// Fails if no game had a move or a position.
    pub fn require_evidence(&self) -> Result<(), Error> {
        let problem = || Problem::new("no game has a move, so nothing was checked").into();
        self.has_evidence.then_some(()).ok_or_else(problem)
    }

    /// A whole web page to step through the games that were drawn.
    pub fn page(&self) -> String {
        self.page.iter().map(|it| it.page(&self.tally)).collect()
    }
}

impl fmt::Display for Replayer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.tally.fmt(f)
    }
}

#[derive(Clone, Debug)]
struct Played {
    transcript: Transcript,
    replay: Replay,
    corrections: Option<Corrections>,
}

/// What became of one recorded game.
#[derive(Clone, Debug)]
pub struct Replayed {
    title: String,
    played: Result<Played, Error>,
    warnings: Vec<Problem>,
    is_repeat: bool,
}

impl Replayed {
    /// The replay, or why the game cannot be read.
    pub fn replay(&self) -> Result<&Replay, &Error> {
        self.played.as_ref().map(|it| &it.replay)
    }

    /// Whether it is one of many that disagree, and for the same cause as an earlier one.
    pub fn repeats_a_failure(&self) -> bool {
        self.is_repeat
    }

    /// The game written out again, if it agrees.
    pub fn export(&self, form: Form) -> Option<Result<String, Problem>> {
        let Played { transcript, replay: Replay { reading, .. }, .. } =
            self.played.as_ref().ok()?;
        let write = || form.write(&reading.start(), &reading.moves, &transcript.remarks(reading));
        reading.fault.is_none().then(write)
    }

    /// One of its corrections in words, the plies that it leaves, and the ways in which it might be written into the `file`.
    pub(crate) fn corrected(&self, file: &str, at: usize) -> Option<(String, usize, Vec<String>)> {
        let Played { transcript, replay, corrections } = self.played.as_ref().ok()?;
        let correction = corrections.as_ref()?.found.get(at)?;
        let plies = replay.reading.record.plies.len()
            + usize::from(correction.slip == Slip::Missed)
            - usize::from(correction.slip == Slip::Extra);
        Some((
            correction.to_string(),
            plies,
            transcript.rewritings(file, &replay.reading, correction),
        ))
    }

    /// The start and each ply that was played, in words and with the board.
    pub fn story(&self) -> impl Iterator<Item = String> {
        self.replay().into_iter().flat_map(|Replay { reading, .. }| {
            let (rules, mut narrator) = (&reading.game().rules, Narrator::default());
            let mut game =
                Game::begin(rules, reading.record.start, limits::PLY_STEPS, &mut narrator);
            [None].into_iter().chain(reading.moves.iter().map(Some)).map_while(move |ply| {
                let mut heading = format!("{}, at the start", rules.title());
                if let Some(ply) = ply {
                    heading = diagram::ply_heading(&game, ply);
                    game.index_of(ply)?;
                    game.play_legal(ply, &mut narrator);
                }
                let told: String =
                    narrator.tell(rules).iter().map(|it| wrapped("   ", it)).collect();
                Some(format!("{heading}\n{told}{}\n", diagram::board(&game, "    ")))
            })
        })
    }
}

impl Serialize for Replayed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            ok: bool,
            record: &'a str,
            #[serde(flatten)]
            standing: Standing<'a>,
            notation: Option<&'a str>,
            checkpoints: usize,
            #[serde(skip_serializing_if = "Option::is_none")]
            played_on_from: Option<usize>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<Fault<'a>>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            warnings: &'a [Problem],
        }
        #[derive(Serialize)]
        struct Fault<'a> {
            #[serde(flatten)]
            problem: &'a Problem,
            ply: usize,
            settings: Vec<String>,
            corrections: Vec<Correction<'a>>,
        }
        #[derive(Serialize)]
        struct Correction<'a> {
            kind: &'a str,
            ply: usize,
            r#move: Option<&'a str>,
            message: String,
        }
        let played = self.played.as_ref().ok();
        let reading = played.map(|it| &it.replay.reading);
        let found = played.iter().flat_map(|it| &it.corrections).flat_map(|it| &it.found);
        let corrections = found.map(|it| Correction {
            kind: it.slip.keyword(),
            ply: it.ply,
            r#move: it.played.as_deref(),
            message: it.to_string(),
        });
        let fault = match self.replay() {
            Ok(replay) => replay.disagreement().map(|it| (it.problem(), it.ply())),
            Err(error) => Some((&error.problems()[0], 0)),
        };
        let json = Json {
            ok: fault.is_none(),
            record: &self.title,
            standing: reading
                .map_or_else(Standing::unreadable, |it| Standing::new(it.game(), it.outcome())),
            notation: reading.map(|it| it.notation_name()),
            checkpoints: reading.map_or(0, |it| it.checkpoints()),
            played_on_from: reading.and_then(|it| Some(it.passed_end.as_ref()?.plies())),
            error: fault.map(|(problem, ply)| Fault {
                problem,
                ply,
                settings: played
                    .iter()
                    .flat_map(|it| &it.replay.settings)
                    .map(|it| format!("{}={}", it.0, it.1))
                    .collect(),
                corrections: corrections.collect(),
            }),
            warnings: &self.warnings,
        };
        json.serialize(serializer)
    }
}

/// The verdict, with any corrections. Nothing for a game that cannot be read, of which its problems tell.
impl fmt::Display for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Ok(Played { replay, corrections, .. }) = &self.played else { return Ok(()) };
        f.write_str(&verdict(&self.title, replay, diagram::standing_as_recorded))?;
        f.write_str(&suggestions(replay, corrections.as_ref()))
    }
}

impl Report for Replayed {
    fn status(&self) -> Status {
        match self.replay() {
            Ok(replay) if !replay.reading.is_cut_off() => {
                Status::of(replay.disagreement().is_none())
            }
            _ => Status::Unreadable,
        }
    }

    fn problems(&self) -> Vec<Problem> {
        let faults = self.replay().map_or_else(
            |error| error.problems().to_vec(),
            |replay| {
                let board = || Some(diagram::position(replay.game(), "    "));
                Vec::from_iter(
                    replay.disagreement().map(|it| it.problem().clone().illustrated(board())),
                )
            },
        );
        [self.warnings.clone(), faults].concat()
    }
}
