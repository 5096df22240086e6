//! The report that continuous-integration services read.

use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{TestResult, Verdict};

const SUITE_NAME: &str = "stratego";
const INDENT: usize = 2;

/// A JUnit XML document with a test case for each transcript, and one for the `error` that spoilt the run, if any did.
pub(crate) fn junit(reports: &[TestResult], error: Option<&str>) -> io::Result<Vec<u8>> {
    let failures = reports.iter().filter(|report| matches!(report.verdict, Verdict::Failed(_))).count();
    let errors = usize::from(error.is_some());
    let [tests, failures, errors] = [reports.len() + errors, failures, errors].map(|count| count.to_string());
    let time = seconds(reports.iter().map(|report| report.time).sum());
    let totals =
        [("name", SUITE_NAME), ("tests", &tests), ("failures", &failures), ("errors", &errors), ("time", &time)];

    let mut writer = Writer::new_with_indent(Vec::new(), ' ', INDENT);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").with_attributes(totals).write_inner_content(|writer| {
        let suite = writer.create_element("testsuite").with_attributes(totals);
        suite.write_inner_content(|writer| {
            reports.iter().try_for_each(|report| write_case(writer, report))?;
            error.map_or(Ok(()), |error| write_error(writer, error))
        })?;
        Ok(())
    })?;
    let mut document = writer.into_inner();
    document.push(b'\n');
    Ok(document)
}

fn write_case(writer: &mut Writer<Vec<u8>>, report: &TestResult) -> io::Result<()> {
    let (name, time) = (allowed_in_xml(&report.name), seconds(report.time));
    let attributes = [("name", name.as_str()), ("classname", SUITE_NAME), ("file", &name), ("time", &time)];
    let case = writer.create_element("testcase").with_attributes(attributes);
    let Verdict::Failed(text) = &report.verdict else { return case.write_empty().map(drop) };
    let text = allowed_in_xml(text);
    let first_line = text.lines().next().unwrap_or_default();
    case.write_inner_content(|writer| {
        let failure = writer.create_element("failure").with_attribute(("message", first_line));
        failure.write_text_content(BytesText::new(&text)).map(drop)
    })?;
    Ok(())
}

fn write_error(writer: &mut Writer<Vec<u8>>, error: &str) -> io::Result<()> {
    let case = writer.create_element("testcase").with_attributes([("name", "the run"), ("classname", SUITE_NAME)]);
    case.write_inner_content(|writer| {
        let message = allowed_in_xml(error);
        writer.create_element("error").with_attribute(("message", message.as_str())).write_empty().map(drop)
    })?;
    Ok(())
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

/// XML has no way to write these characters, not even escaped.
fn allowed_in_xml(text: &str) -> String {
    let is_forbidden = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, "\u{fffd}")
}
