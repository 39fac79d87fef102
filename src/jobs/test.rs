//! `sow test`

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Report;
use crate::analysis::mutate::Subject;
use crate::analysis::progress::Progress;
use crate::diagnostic::{Error, Problem, Status};
use crate::program::Ruleset;
use crate::report::testing;
use crate::testing::examination::{Examination, examine};
use crate::testing::questions::Question;
use crate::testing::{Examinee, protocol};

/// How [`test()`] goes about it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TestOptions {
    /// The most to ask, besides those that make a failure smaller.
    pub questions: usize,
    /// Of the positions.
    pub seed: u64,
}

impl Default for TestOptions {
    fn default() -> TestOptions {
        TestOptions { questions: 8000, seed: 1 }
    }
}

/// What [`test()`] found of a program.
pub struct Tested {
    rules: Ruleset,
    found: Examination,
}

/// Asks a program about moves that try every rule, and shrinks each of its faults to a small position.
///
/// ```
/// struct Refuser;
/// impl sowlang::Examinee for Refuser {
///     fn ask(&mut self, _: &str) -> Result<String, String> {
///         Ok(r#"{"illegal": true}"#.into())
///     }
///     fn end(&mut self) {}
/// }
/// let tested = sowlang::test(&sowlang::Ruleset::load("kalah")?, &mut Refuser, Default::default(), &())?;
/// assert!(tested.to_string().contains("1 fault"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn test(
    rules: &Ruleset,
    examinee: &mut dyn Examinee,
    options: TestOptions,
    progress: &dyn Progress,
) -> Result<Tested, Error> {
    let found = examine(rules, examinee, (options.questions, options.seed), progress);
    if found.asked == 0 && found.breakdown.is_none() {
        return Err(Problem::new("these rules have no move to ask about")
            .with_command("`sow check` says why")
            .into());
    }
    Ok(Tested { rules: rules.clone(), found })
}

impl Tested {
    fn fault(&self, subject: &Subject, question: &Question) -> Value {
        let (place, ruling) = (self.rules.place(subject.span), question.ruling(&self.rules));
        let mut fault = json!({ "rule": subject.word, "file": place.file, "line": place.line });
        if let Some(ruling) = ruling {
            fault["position"] = ruling.before.position().into();
            fault["move"] = ruling.before.notation(&question.ply).into();
            fault["question"] = protocol::question(&ruling.before, &question.ply).into();
            fault["expected"] = protocol::expected(&ruling).into();
        }
        fault
    }
}

impl Serialize for Tested {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Tested { rules, found } = self;
        let wrong = found.faults.iter().map(|it| {
            let mut fault = self.fault(&it.subject, &it.example.question);
            (fault["answer"], fault["failures"]) =
                (it.example.answer.clone().into(), it.failures.into());
            fault["change"] = json!(it.change.as_ref().map(|it| format!("{} {}", it.0.name, it.1)));
            fault
        });
        let broken = found
            .breakdown
            .iter()
            .filter_map(|it| Some(self.fault(it.subject.as_ref()?, &it.question)));
        let json = json!({
            "ok": self.status() == Status::Agrees,
            "ruleset": rules,
            "positions": found.asked,
            "faults": Vec::from_iter(wrong.chain(broken)),
            "options": found.options.as_ref().map_or(Vec::new(), |it| testing::settings(rules, it)),
            "games": found.games,
            "untried": Vec::from_iter(found.untried.iter().map(|&it| rules.rule_name(it))),
            "error": found.breakdown.as_ref().map(testing::breakdown_message),
        });
        json.serialize(serializer)
    }
}

impl fmt::Display for Tested {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&testing::text(&self.rules, &self.found))
    }
}

impl Report for Tested {
    fn status(&self) -> Status {
        match &self.found.breakdown {
            Some(it) if it.subject.is_none() => Status::Unreadable,
            breakdown => Status::of(breakdown.is_none() && self.found.wrong == 0),
        }
    }

    fn problems(&self) -> Vec<Problem> {
        let problem = self.found.breakdown.iter().filter_map(|it| {
            let asked =
                protocol::question(&it.question.ruling(&self.rules)?.before, &it.question.ply);
            let (message, more) = it.how.split_once('\n').unwrap_or((&it.how, ""));
            let told = format!("It was asked {}\n{more}", Value::from(asked));
            Some(Problem::new(format!("your program {message}")).illustrated(Some(told)))
        });
        problem.collect()
    }
}
