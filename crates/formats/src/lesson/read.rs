//! From Markdown's blocks to stages.

use super::prose::{self, Prose, Style};
use super::{Answer, Ask, Lesson, LessonError, Lines, MAX_BYTES, MAX_STAGES, Reveal, Stage};
use crate::Place;

const VERSION: &str = "1";

/// Tells a lesson from code that merely stands in Markdown's fences.
pub fn is_lesson(text: &str) -> bool {
    let fences = text
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("```").or(line.trim_start().strip_prefix("~~~")));
    text.len() <= MAX_BYTES && fences.filter_map(role).any(|role| role == Role::Source)
}

/// What a fenced block is for, told by the last word after its fence.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Source,
    Compare,
    View,
    Reveal,
}

fn role(fence_words: &str) -> Option<Role> {
    match &*fence_words.trim_start_matches(['`', '~']).split_whitespace().last()?.to_lowercase() {
        "source" => Some(Role::Source),
        "compare" => Some(Role::Compare),
        "view" => Some(Role::View),
        "reveal" => Some(Role::Reveal),
        _ => None,
    }
}

/// A message, and how many lines below the start of its block the fault is.
type Fault = (usize, String);

fn fault<T>(message: &str) -> Result<T, Fault> {
    Err((0, message.to_owned()))
}

#[derive(Default)]
struct Reader {
    title: Option<String>,
    /// What stands between the title and the first stage, which opens with it.
    introduction: Vec<Prose>,
    stages: Vec<Stage>,
}

impl Lesson {
    pub fn read(markdown: &str) -> Result<Lesson, LessonError> {
        let at_start = |message: &str| LessonError { line: 1, message: message.to_owned() };
        if markdown.len() > MAX_BYTES {
            return Err(at_start("a lesson may be at most 1 MB"));
        }
        let markdown = markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut reader = Reader::default();
        let (front_matter, body) = markdown.split_at(front_matter_length(&markdown));
        let (mut line, mut counted) = (1 + front_matter.matches('\n').count(), 0);
        for (offset, block) in prose::blocks(body) {
            (line, counted) = (line + body[counted..offset].matches('\n').count(), offset);
            reader
                .add(block, line)
                .map_err(|(below, message)| LessonError { line: line + below, message })?;
        }
        let title = front_matter.lines().find_map(|line| line.strip_prefix("title:"));
        match (
            reader.title.or(title.map(|title| title.trim().trim_matches(['"', '\'']).to_owned())),
            reader.stages.first(),
        ) {
            (None, _) => Err(at_start("a lesson starts with its title, as in `# Known bits`")),
            (_, None) => Err(at_start("a lesson needs a stage, which starts with a `## ` heading")),
            (_, Some(first)) if first.code.source.is_empty() => {
                Err(at_start("the first stage needs code, in a block that opens with ```llvm source"))
            }
            (Some(title), _) => Ok(Lesson { title, stages: reader.stages }),
        }
    }
}

/// Site generators keep their settings at a file's start, between two lines of dashes.
fn front_matter_length(markdown: &str) -> usize {
    markdown
        .strip_prefix("---\n")
        .and_then(|rest| rest.find("\n---\n"))
        .map_or(0, |end| end + "---\n\n---\n".len())
}

impl Reader {
    fn add(&mut self, block: Prose, line: usize) -> Result<(), Fault> {
        match &block {
            Prose::Styled(Style::Heading(1), _) if self.title.is_none() => self.title = Some(block.text()),
            Prose::Styled(Style::Heading(2), _) => self.start_stage(block.text())?,
            Prose::Styled(Style::CodeBlock(words), _) if let Some(role) = role(words) => {
                match self.stages.last_mut() {
                    Some(stage) => add_fenced(stage, role, block.text(), line)?,
                    None => return fault("this block belongs in a stage, below a `## ` heading"),
                }
            }
            _ => match self.stages.last_mut() {
                Some(Stage { reveal: Some(reveal), .. }) => reveal.prose.push(block),
                Some(stage) => stage.prose.push(block),
                None => self.introduction.push(block),
            },
        }
        Ok(())
    }

    fn start_stage(&mut self, title: String) -> Result<(), Fault> {
        if self.stages.len() == MAX_STAGES {
            return fault("a lesson may have at most 100 stages");
        }
        let code = self.stages.last().map(|stage| stage.code.clone()).unwrap_or_default();
        self.stages.push(Stage {
            title,
            code,
            prose: std::mem::take(&mut self.introduction),
            ..Stage::default()
        });
        Ok(())
    }
}

fn add_fenced(stage: &mut Stage, role: Role, text: String, line: usize) -> Result<(), Fault> {
    if stage.reveal.is_some() {
        return fault("only prose may follow a stage's `reveal` block: start a new stage with `## `");
    }
    match role {
        Role::Source => stage.code.source = text,
        Role::Compare => stage.code.other = text,
        Role::View => {
            stage.lines.extend(each_setting(&text, line, |key, value| set(&mut stage.place, key, value))?)
        }
        Role::Reveal => {
            let (mut reveal, source) = (
                Reveal { place: Place { step: None, ..stage.place.clone() }, ..Reveal::default() },
                &stage.code.source,
            );
            reveal.lines = each_setting(&text, line, |key, value| {
                match key {
                    "answer" => reveal.answers.push(read_answer(value, source)?),
                    "goal" if value.contains("=>") => reveal.goals.push(read_answer(value, source)?),
                    "goal" => return Err(
                        "a goal names a line and what its annotation is to contain, as in `%b => redundant`"
                            .into(),
                    ),
                    "keep" => reveal.kept.push(value.to_owned()),
                    "ask" => reveal.ask = Some(read_ask(value, source)?),
                    _ => set(&mut reveal.place, key, value)?,
                }
                Ok(())
            })?;
            if reveal.ask == Some(Ask::Step) {
                let before = stage
                    .place
                    .step
                    .ok_or((0, "`ask: step` needs a `step` in the stage's `view` block".to_owned()))?;
                reveal.place.step = Some(before.saturating_add(1));
            }
            stage.reveal = Some(reveal);
        }
    }
    Ok(())
}

/// `fence` is the line on which the block opens.
fn each_setting(
    text: &str,
    fence: usize,
    mut apply: impl FnMut(&str, &str) -> Result<(), String>,
) -> Result<Lines, Fault> {
    let mut lines = Lines::new();
    for (below, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let (key, value) = line.split_once(':').ok_or((below, "expected `name: value`".to_owned()))?;
        let key = key.trim().to_lowercase();
        apply(&key, value.trim()).map_err(|message| (below, message))?;
        lines.entry(key).or_insert(fence + below);
    }
    Ok(lines)
}

fn read_ask(value: &str, source: &str) -> Result<Ask, String> {
    match value.split_once(' ').unwrap_or((value, "")) {
        ("bits", line) => read_answer(line, source).map(Ask::Bits),
        ("trips", line) => read_answer(line, source).map(Ask::Trips),
        ("clobber", line) => read_answer(line, source).map(Ask::Clobber),
        ("check", line) => read_answer(line, source).map(Ask::Check),
        ("step", "") => Ok(Ask::Step),
        _ => {
            Err("`ask` takes `step`, or `bits`, `trips`, `clobber` or `check` with the start of a line"
                .into())
        }
    }
}

fn set(place: &mut Place, key: &str, value: &str) -> Result<(), String> {
    match key {
        "version" if value == VERSION => {}
        "version" => return Err(format!("this lesson is of version {value}, which needs a newer IR Lens")),
        "answer" | "ask" | "goal" | "keep" => return Err(format!("`{key}` belongs in a `reveal` block")),
        "step" | "copy" if value.parse::<u32>().is_err() => return Err(format!("`{key}` takes a number")),
        "function" => place.function = Some(value.trim_start_matches('@').to_owned()),
        _ if place.set(key, value) => {}
        _ => drop(place.switches.insert(key.to_owned(), value.to_owned())),
    }
    Ok(())
}

fn read_answer(value: &str, source: &str) -> Result<Answer, String> {
    let (line, expected) = value.split_once("=>").map_or((value, None), |(line, rest)| (line, Some(rest)));
    let answer =
        Answer { line: line.trim().to_owned(), expected: expected.map(|text| text.trim().to_owned()) };
    match answer.find_line(source) {
        Some(_) if !answer.line.is_empty() => Ok(answer),
        _ => Err(format!("no line of this stage's code starts with `{}`", answer.line)),
    }
}
