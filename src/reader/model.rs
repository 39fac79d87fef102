//! What is asked of a language model about a sentence, and what is made of its answer.

use serde_json::{Map, Value, json};

use crate::traits::blanks::Kind;
use crate::traits::search::SUGGESTIONS;
use crate::traits::statement::Statement;
use crate::traits::vocabulary::{Trait, VOCABULARY};

/// Three traits take fewer tokens than this.
const ANSWER_TOKENS: usize = 300;

/// Worked examples are left out: they need the account's own names for the pits.
fn offered() -> impl Iterator<Item = &'static Trait> {
    let is_plain = |kind: &Kind| matches!(kind, Kind::Choice(_) | Kind::Number | Kind::Counts);
    VOCABULARY.traits.iter().filter(move |it| it.blanks.iter().all(|it| is_plain(&it.kind)))
}

/// A model copies a sentence more surely than it recalls a name.
fn template(of: &Trait) -> String {
    of.says.replace("(s)", "s")
}

fn schema() -> Value {
    let answer = |of: &Trait| {
        let mut fields = Map::from_iter([("_rule".to_string(), json!({"const": template(of)}))]);
        for blank in &of.blanks {
            let allowed = match &*blank.kind {
                Kind::Choice(choices) => {
                    json!({"enum": choices.iter().map(|it| &it.words).collect::<Vec<_>>()})
                }
                Kind::Number => json!({"type": "integer"}),
                _ => {
                    json!({"type": "string", "pattern": "^(an even number|an odd number|[0-9]{1,2}((, | or | to )[0-9]{1,2}){0,4}( or more)?)$"})
                }
            };
            fields.insert(blank.name.into(), allowed);
        }
        let required: Vec<_> = fields.keys().collect();
        json!({"type": "object", "properties": fields, "required": required, "additionalProperties": false})
    };
    let traits = json!({"type": "array", "maxItems": SUGGESTIONS, "items": {"anyOf": offered().map(answer).collect::<Vec<_>>()}});
    json!({"type": "object", "properties": {"traits": traits}, "required": ["traits"], "additionalProperties": false})
}

/// The body of a request to `/chat/completions`. All but its last message is the same for every
/// sentence, so that a server can keep that part worked out.
pub(crate) fn question(model: &str, sentence: &str) -> Value {
    let list: String = offered().map(|it| format!("{}\n", template(it))).collect();
    let task = format!(
        "These are rules of mancala games, with blanks in braces. A hole is a pit, and a counter or stone is a seed.\n\n{list}\n\
         You are given one sentence from an account of a game, in any language. Answer in JSON with the rules above that it states, at most {SUGGESTIONS}, and fill their blanks."
    );
    let shown = [
        (
            "Dans chaque trou on met cinq graines.",
            json!([{"_rule": "Each pit starts with {counts} seeds.", "counts": "5"}]),
        ),
        (
            "Should his last bean drop in a cup that has some already, he scoops them out and carries on.",
            json!([{"_rule": "A last seed in an occupied pit lifts that pit's seeds, and the sowing goes on."}]),
        ),
        (
            "The two men play by turns, going round with the sun.",
            json!([{"_rule": "The players take turns."}, {"_rule": "Sowing is {way}.", "way": "clockwise"}]),
        ),
    ];
    let mut messages = vec![json!({"role": "system", "content": task})];
    for (sentence, traits) in shown {
        messages.push(json!({"role": "user", "content": sentence}));
        messages
            .push(json!({"role": "assistant", "content": json!({"traits": traits}).to_string()}));
    }
    messages.push(json!({"role": "user", "content": sentence}));
    json!({
        "model": model, "messages": messages, "temperature": 0, "max_tokens": ANSWER_TOKENS, "stream": false,
        "response_format": {"type": "json_schema", "json_schema": {"name": "traits", "strict": true, "schema": schema()}},
    })
}

/// The traits in a server's reply; `None` if it is not an answer to the question.
pub(crate) fn answer(reply: &Value) -> Option<Vec<Statement>> {
    let content: Value =
        serde_json::from_str(reply["choices"][0]["message"]["content"].as_str()?).ok()?;
    let statement = |answer: &Value| {
        let of = offered().find(|it| answer["_rule"] == template(it))?;
        let filling = |name, kind: &Kind| match &answer[name] {
            Value::String(words) => kind.filling(words, &[]),
            number => kind.filling(&number.as_u64()?.to_string(), &[]),
        };
        let fillings = of.blanks.iter().map(|it| filling(it.name, &it.kind)).collect();
        Some(Statement { of, fillings, qualifiers: Vec::new() })
    };
    let mut statements = Vec::new();
    for found in content["traits"].as_array()?.iter().take(SUGGESTIONS).map(statement) {
        let found = found?;
        statements.extend((!statements.contains(&found)).then_some(found));
    }
    Some(statements)
}
