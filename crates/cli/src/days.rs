//! Dates as people type them. Each names a run of whole days, such as "december" or "last week".

use std::iter::successors;

use chrono::{Datelike, Days, Month, Months, NaiveDate, Weekday};

const EXAMPLES: &str = "try 2026-03-14, 14 March, March, Friday, yesterday, last week or 30 days";
/// The longest wait for a date to come round again, which is for 29 February.
const LONGEST_WAIT: usize = 8 * 366;

/// The days from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DayRange {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

#[derive(Clone, Copy)]
enum Period {
    Day,
    Week,
    Month,
    Year,
}

impl Period {
    fn named(word: &str) -> Option<Self> {
        match word.trim_end_matches('s') {
            "d" | "day" => Some(Self::Day),
            "w" | "week" => Some(Self::Week),
            "m" | "month" => Some(Self::Month),
            "y" | "year" => Some(Self::Year),
            _ => None,
        }
    }

    /// The day that is `count` of these before `day`.
    fn back(self, count: u32, day: NaiveDate) -> Option<NaiveDate> {
        match self {
            Self::Day => day.checked_sub_days(Days::new(count.into())),
            Self::Week => day.checked_sub_days(Days::new(7 * u64::from(count))),
            Self::Month => day.checked_sub_months(Months::new(count)),
            Self::Year => day.checked_sub_months(Months::new(count.checked_mul(12)?)),
        }
    }

    /// The one of these that holds `day`. A week starts on Monday.
    fn around(self, day: NaiveDate) -> Option<DayRange> {
        let week = day.week(Weekday::Mon);
        let (first, last) = match self {
            Self::Day => (day, day),
            Self::Week => (week.checked_first_day()?, week.checked_last_day()?),
            Self::Month => (day.with_day(1)?, day.with_day(day.num_days_in_month().into())?),
            Self::Year => (day.with_ordinal(1)?, NaiveDate::from_ymd_opt(day.year(), 12, 31)?),
        };
        Some(DayRange { first, last })
    }
}

/// What a date is read against.
#[derive(Clone, Copy)]
pub(crate) struct Calendar {
    pub today: NaiveDate,
    /// The start of the span that the date ends. A date that comes round again, such as "Friday",
    /// is then the first one from this day on. Otherwise it is the latest one up to today.
    pub start: Option<NaiveDate>,
}

impl Calendar {
    /// The days that `text` names, or what is wrong with it.
    pub fn read(self, text: &str) -> Result<DayRange, String> {
        let text = text.to_lowercase();
        let words = words(&text);
        let days = match self.relative(&words) {
            Some(days) => Some(days),
            None => self.absolute(&words)?,
        };
        days.ok_or(format!("that is not a date; {EXAMPLES}"))
    }

    fn relative(self, words: &[&str]) -> Option<DayRange> {
        let today = self.today;
        match *words {
            ["today" | "tonight" | "now"] => Period::Day.around(today),
            ["yesterday"] | ["last", "night"] => Period::Day.around(today.pred_opt()?),
            ["this", period] => Period::named(period)?.around(today),
            ["last", word] => match Period::named(word) {
                Some(period) => period.around(period.back(1, today)?),
                None if word.parse::<Month>().is_ok() => {
                    let today = today.with_day(1)?.pred_opt()?;
                    Self { today, start: None }.absolute(&[word]).ok()?
                }
                None => Self { today: today.pred_opt()?, start: None }.weekday(word),
            },
            [weekday] => self.weekday(weekday),
            [count, period] | ["last" | "past", count, period] | [count, period, "ago"] => {
                let count = if matches!(count, "a" | "one") { 1 } else { count.parse().ok()? };
                let first = Period::named(period)?.back(count, today)?;
                Some(DayRange { first, last: if words.contains(&"ago") { first } else { today } })
            }
            _ => None,
        }
    }

    fn weekday(self, name: &str) -> Option<DayRange> {
        let weekday: Weekday = name.parse().ok()?;
        Period::Day.around(self.nearest(|day| day.weekday() == weekday)?)
    }

    fn absolute(self, words: &[&str]) -> Result<Option<DayRange>, String> {
        let (mut years, mut months, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        for &word in words {
            let month = if word == "sept" { "sep" } else { word }.parse::<Month>();
            match (word.parse::<u32>(), month) {
                (Ok(all), _) if word.len() == 8 => {
                    years.push((all / 10_000) as i32);
                    months.push(all / 100 % 100);
                    numbers.push(all % 100);
                }
                (Ok(year), _) if word.len() == 4 => years.push(year as i32),
                (Ok(number), _) => numbers.push(number),
                (_, Ok(month)) => months.push(month.number_from_month()),
                _ if word.parse::<Weekday>().is_ok() => {}
                _ => return Ok(None),
            }
        }
        let is_year_first = words.first().is_some_and(|word| word.len() == 4);
        let (month, day) = match (&years[..], &months[..], &numbers[..]) {
            (&[year], [], []) => return Ok(Period::Year.around(date(year, 1, 1)?)),
            ([] | [_], &[month], []) | ([_], [], &[month]) => (month, None),
            ([] | [_], &[month], &[day]) => (month, Some(day)),
            ([_], [], &[month, day]) if is_year_first => (month, Some(day)),
            ([] | [_], [], &[one, other]) => {
                let (month, day) = month_and_day(one, other)?;
                (month, Some(day))
            }
            ([], [], [_, _, _]) | ([], [_], [_, _]) => {
                return Err(format!("write the year in full, as in {}", self.today));
            }
            _ => return Ok(None),
        };
        let first = match years[..] {
            [year] => Some(date(year, month, day.unwrap_or(1))?),
            _ => {
                // Every date that there is comes in a leap year.
                date(2000, month, day.unwrap_or(1))?;
                self.nearest(|at| at.month() == month && day.is_none_or(|day| at.day() == day))
            }
        };
        let period = if day.is_some() { Period::Day } else { Period::Month };
        Ok(first.and_then(|first| period.around(first)))
    }

    fn nearest(self, fits: impl Fn(&NaiveDate) -> bool) -> Option<NaiveDate> {
        match self.start {
            Some(start) => start.iter_days().take(LONGEST_WAIT).find(fits),
            None => successors(Some(self.today), NaiveDate::pred_opt).take(LONGEST_WAIT).find(fits),
        }
    }
}

/// The runs of letters and of digits, without those that say nothing, as in "the 3rd of May".
fn words(text: &str) -> Vec<&str> {
    let pieces = text.split(|letter: char| !letter.is_alphanumeric()).flat_map(|piece| {
        let digits = piece.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(piece.len());
        [&piece[..digits], &piece[digits..]]
    });
    pieces.filter(|word| !matches!(*word, "" | "the" | "of" | "st" | "nd" | "rd" | "th")).collect()
}

/// Countries differ on which comes first, so the numbers themselves must settle it.
fn month_and_day(one: u32, other: u32) -> Result<(u32, u32), String> {
    match (month_name(one), month_name(other)) {
        (Ok(first), Ok(second)) if one != other => {
            Err(format!("that could be {one} {second} or {other} {first}; name the month"))
        }
        (Ok(_), _) => Ok((one, other)),
        (Err(_), _) => Ok((other, one)),
    }
}

fn month_name(number: u32) -> Result<&'static str, String> {
    let month = u8::try_from(number).ok().and_then(|number| Month::try_from(number).ok());
    month.map(|month| month.name()).ok_or(format!("there is no month {number}"))
}

fn date(year: i32, month: u32, day: u32) -> Result<NaiveDate, String> {
    let name = month_name(month)?;
    NaiveDate::from_ymd_opt(year, month, day).ok_or_else(|| match (month, day) {
        (2, 29) => format!("{year} is not a leap year, so it has no 29 February"),
        _ => format!("{name} has no day {day}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It is a Wednesday.
    const TODAY: &str = "2026-03-18";

    fn read(text: &str, start: Option<&str>) -> String {
        let start = start.map(|start| start.parse().unwrap());
        match (Calendar { today: TODAY.parse().unwrap(), start }).read(text) {
            Ok(DayRange { first, last }) if first == last => first.to_string(),
            Ok(DayRange { first, last }) => format!("{first} {last}"),
            Err(why) => why,
        }
    }

    #[test]
    fn a_day_is_read_however_it_is_written() {
        let ways = "2026-03-14| 2026/3/14\r|2026.03.14|20260314|14/3/2026|3/14/2026|14.03.2026|14/3|\
                    14 March 2026|MARCH 14th, 2026|14mar|the 14th of March|Sat 14 Mar 2026|\
                    2026 Mar 14|Saturday|last sat|4 days ago";
        for text in ways.split('|') {
            assert_eq!(read(text, None), "2026-03-14", "{text}");
        }
    }

    #[test]
    fn words_name_the_latest_days_that_fit() {
        for (text, days) in [
            ("today", TODAY),
            ("wednesday", TODAY),
            ("last wednesday", "2026-03-11"),
            ("Yesterday", "2026-03-17"),
            ("19 March", "2025-03-19"),
            ("29 feb", "2024-02-29"),
            ("3/3", "2026-03-03"),
            ("a month ago", "2026-02-18"),
            ("this week", "2026-03-16 2026-03-22"),
            ("last week", "2026-03-09 2026-03-15"),
            ("last month", "2026-02-01 2026-02-28"),
            ("last march", "2025-03-01 2025-03-31"),
            ("the last 30 days", "2026-02-16 2026-03-18"),
            ("2w", "2026-03-04 2026-03-18"),
            ("Sept", "2025-09-01 2025-09-30"),
            ("june 2024", "2024-06-01 2024-06-30"),
            ("2024-02", "2024-02-01 2024-02-29"),
            ("2025", "2025-01-01 2025-12-31"),
        ] {
            assert_eq!(read(text, None), days, "{text}");
        }
    }

    #[test]
    fn the_end_of_a_span_follows_its_start() {
        assert_eq!(read("31 March", Some("2026-03-01")), "2026-03-31");
        assert_eq!(read("friday", Some("2026-03-16")), "2026-03-20");
        assert_eq!(read("january", Some("2023-11-05")), "2024-01-01 2024-01-31");
    }

    #[test]
    fn a_wrong_date_is_told_what_is_wrong() {
        for (text, why) in [
            ("3/4/2026", "could be 3 April or 4 March"),
            ("2026-13-01", "no month 13"),
            ("31 april", "April has no day 31"),
            ("2026-02-29", "2026 is not a leap year"),
            ("14/3/26", "the year in full"),
            ("soon", "not a date; try"),
            ("", "not a date"),
            ("14", "not a date"),
            ("4294967295 years ago", "not a date"),
            ("9海 ٣", "not a date"),
        ] {
            assert!(read(text, None).contains(why), "{text}: {}", read(text, None));
        }
    }
}
