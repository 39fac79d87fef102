use super::{Form, split};
use crate::reader::markup::without_markup;

/// The sentences, parted by `|`, each after a sign of its form.
fn shown(text: &str) -> String {
    let sentences = split(text).into_iter().map(|it| match it.form {
        Form::Prose => it.text,
        Form::Heading => format!("#{}", it.text),
        Form::Item => format!("@{}", it.text),
        Form::Aside => format!("%{}", it.text),
    });
    sentences.collect::<Vec<_>>().join("|")
}

fn assert_shown(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(shown(text), *expected, "{text}");
    }
}

#[test]
fn every_format_gives_the_same_sentences_at_their_own_lines() {
    for (text, lines) in [
        ("RULES\nSow from pit a & stop. Then:\n(a) Take two.\n(b) Pass.", [1, 2, 2, 3, 4]),
        (
            "## RULES\nSow from [pit](http://a.org/b) *a* &amp; stop.</br>\nThen:\n* Take two.\n* Pass.",
            [1, 2, 3, 4, 5],
        ),
        (
            "Terms.\n*** START OF THE BOOK ***\n  RULES\n\n     Sow from pit _a_ &\n     stop.--Then:\n\n\
             1. Take two.\n\n2. Pass.\n*** END OF THE BOOK ***\nTerms.",
            [3, 5, 6, 8, 10],
        ),
        (
            "<!DOCTYPE html>\n<html><style>p {}\n\nb {}</style><script>\n\nif (a<b) c('<p>D');\n\
             </script><!-- Old.\n\nOlder. -->\n    <h2>RULES</h2>\n\n    <p>Sow from <a\nhref=x>pit</a>\n\
             <em>a</em> &amp; stop.\nThen:<ol>\n<li>Take two.\n<li><p>Pass.</ol></html>",
            [10, 12, 15, 16, 17],
        ),
    ] {
        assert_eq!(shown(text), "#RULES|Sow from pit a & stop.|Then:|@Take two.|@Pass.", "{text}");
        assert_eq!(split(text).iter().map(|it| it.line).collect::<Vec<_>>(), lines, "{text}");
    }
}

#[test]
fn plain_text_is_not_taken_for_markup() {
    for text in [
        "Use a 2*6 or a 4*8 board if a < b.",
        "Name a <hole> or a <style> if a<b and c>d.",
        "48. That is all of the seeds.",
        "[Sowing]: clockwise",
    ] {
        assert_eq!(shown(text), text);
    }
    assert_shown(&[
        (
            "The seeds add up to a sum of\n48. Sow them.",
            "The seeds add up to a sum of 48.|Sow them.",
        ),
        ("<!--Sow on.\n\nStop.", "Sow on.|Stop."),
        ("Sow them all.\n---\nStop.", "Sow them all.|Stop."),
    ]);
}

#[test]
fn asides_are_kept_and_part_no_sentence() {
    assert_shown(&[
        ("Sow ~~three~~ four ![A pit](a.png) seeds.", "Sow four seeds.|%three|%A pit"),
        ("| Pits |\n|-|\n| six <img alt='A row'> | seven |", "%Pits|%six|%A row|%seven"),
        ("<table><tr><td>Pits<td>six</table>Sow.", "%Pits|%six|Sow."),
        (
            "Sow the\n\n[Illustration: A board.\n\nIts pits.]\n\nseeds.",
            "Sow the seeds.|%A board.|%Its pits.",
        ),
        ("```\nSow 2*6.\n```\nStop.", "%Sow 2*6.|Stop."),
    ]);
}

#[test]
fn lines_are_joined_only_where_they_were_wrapped() {
    let long = "The first move of every game belongs to the player called";
    assert_shown(&[
        (&format!("{long}\nSouth."), &format!("{long} South.")),
        (
            &format!("{long} South\nSowing is clockwise"),
            &format!("{long} South|Sowing is clockwise"),
        ),
        ("Kind Report\nPage 7\nSow on.", "Kind Report|Page 7|Sow on."),
        ("It has two rows\n\nof six. Cap-\nture them.", "It has two rows of six.|Cap-ture them."),
        ("Pick a\nKroo from pit a\nSow it", "Pick a Kroo from pit a|Sow it"),
        ("Sow, take, etc.\n25 seeds win.", "Sow, take, etc.|25 seeds win."),
        ("<ul><li>sow</ul><p>stop", "@sow|stop"),
        ("Ask Mr.\nStone.", "Ask Mr. Stone."),
        ("(a) Sow all of\nthe seeds.\nPage 7", "@Sow all of the seeds.|Page 7"),
    ]);
}

#[test]
fn an_item_is_one_paragraph() {
    let sentences = split("Go. Do so:\n1. Sow.\n   Stop.\n\n   Wait.\n2. Pass.\n\nEnd.");
    let paragraphs = sentences.chunk_by(|a, b| a.paragraph == b.paragraph);
    assert_eq!(paragraphs.map(<[_]>::len).collect::<Vec<_>>(), [2, 3, 1, 1]);
}

#[test]
fn headings_nest_under_a_ruleset() {
    let text = "[Ruleset: One] Go.\n\nPlay\n====\n**Sowing**\nSow.\n\nTHE END\n\n# Notes\n[Ruleset: Two]\nGo.";
    let sentences = split(text);
    let paths = sentences
        .iter()
        .map(|it| it.headings.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join("/"));
    assert_eq!(
        paths.collect::<Vec<_>>().join("|"),
        "One|One/Play|One/Play/Sowing|One/Play/Sowing|One/Play/THE END|One/Notes|Two"
    );
    assert_eq!(sentences[3].ruleset(), Some("One"));
}

#[test]
fn sentences_are_cut_where_they_end() {
    for expected in [
        "The first move is from pit A.|Sowing ends in f.|Then stop.",
        "Sow into D, E, F.|Captures go to Kalah B.|Play stops.",
        "See Stone, R. C. 1960, p. 4, and Da Luz, A. and Da Luz, J. 2020.|Ask Mr. Stone.",
        "So says H. J. Stone of the U.S. National Club in St. Louis.",
        "Sow one, two, etc., up to six; Then stop: Nothing is taken.",
        "He says no.|Play on the 1 st.|Go to no. 4 now.",
        "She said:|\"Sow.\"|He did.[1][23]|It ended.²|Go.",
        "Il dit :|« Semez ! »|Et après ?|L'État de J.É. Roy.",
        "M.Ö. 500 yılında İzmir.|Так писал А.С.Пушкин.|Всё.",
        "هل تلعب؟|نعم.|बीज बोओ।|ዝራ።",
    ] {
        assert_eq!(shown(&expected.replace('|', " ")), expected);
    }
    for expected in ["Sow on.|Then wait...|Stop.", "The end|Īs near.", "种子。|「好！」|完了"]
    {
        assert_eq!(shown(&expected.replace('|', "")), expected);
    }
    assert_eq!(shown("Do this: (a) Sow. (b) Stop."), "Do this:|@Sow.|@Stop.");
}

#[test]
fn a_quote_loses_its_markup() {
    for (quote, words) in [
        ("1. **Last seed**: it&#39;s <em>taken", "Last seed: it's taken"),
        ("seed**: from _a_ on a 2*6\nboard</br>", "seed: from a on a 2*6 board"),
        ("| six pits |", "six pits"),
    ] {
        assert_eq!(without_markup(quote), words);
    }
}
