//! Kalah and Uril as a programmer would write them, with faults that can be switched on.

use serde_json::{Value, json};
use sowlang::Examinee;

pub(crate) struct Planted {
    pub(crate) is_kalah: bool,
    pub(crate) faults: &'static [&'static str],
}

/// Pits 0 to 5 are South's and 6 to 11 North's, anticlockwise. The stores are 12 and 13.
type Board = [i64; 14];

fn side(player: usize) -> std::ops::Range<usize> {
    6 * player..6 * player + 6
}

fn is_bare(board: &Board, player: usize) -> bool {
    board[side(player)].iter().all(|&it| it == 0)
}

fn sweep(board: &mut Board) {
    (0..12).for_each(|pit| board[12 + pit / 6] += std::mem::take(&mut board[pit]));
}

impl Planted {
    fn has(&self, fault: &str) -> bool {
        self.faults.contains(&fault)
    }

    fn take(&self, board: &mut Board, pit: usize, player: usize) {
        let times = if self.has("vanish") { 0 } else { 1 + i64::from(self.has("counted twice")) };
        board[12 + player] += times * std::mem::take(&mut board[pit]);
    }

    /// Gives the next mover, or none at the end.
    fn kalah(&self, board: &mut Board, player: usize, origin: usize) -> Option<usize> {
        let track = [0, 1, 2, 3, 4, 5, 12, 6, 7, 8, 9, 10, 11, 13].into_iter().cycle();
        let track = track.skip_while(|&it| it != origin).skip(1);
        let is_sown = |&it: &usize| {
            (it != 13 - player || self.has("other store"))
                && (it != origin || !self.has("skips origin"))
        };
        let mut last = origin;
        for place in track.filter(is_sown).take(std::mem::take(&mut board[origin]) as usize) {
            (board[place], last) = (board[place] + 1, place);
        }
        let is_lone = side(player).contains(&last) && board[last] == 1;
        let is_missed = self.has("not in origin") && last == origin
            || self.has("south only") && player == 1
            || self.has("not in pit 0") && last == 6;
        if is_lone && !is_missed && (board[11 - last] > 0 || self.has("empty capture")) {
            [last, 11 - last].into_iter().for_each(|it| self.take(board, it, player));
        }
        let is_over =
            is_bare(board, player) || is_bare(board, 1 - player) && !self.has("own row only");
        if is_over && !self.has("no sweep") && !self.has("winner before sweep") {
            sweep(board);
        }
        (!is_over).then_some(if last == 12 + player && !self.has("no extra turn") {
            player
        } else {
            1 - player
        })
    }

    fn sow_uril(&self, mut board: Board, player: usize, origin: usize) -> Board {
        let (seeds, mut last) = (std::mem::take(&mut board[origin]) as usize, origin);
        for pit in (origin + 1..).map(|it| it % 12).filter(|&it| it != origin).take(seeds) {
            (board[pit], last) = (board[pit] + 1, pit);
        }
        if self.has("landing before skip") {
            last = (origin + seeds) % 12;
        }
        let most = if self.has("fours") { 4 } else { 3 };
        let may_take = |pit: &usize| {
            side(1 - player).contains(pit)
                || self.has("run goes home") && side(1 - player).contains(&last)
        };
        let run = (0..12)
            .map(|it| (last + 12 - it) % 12)
            .take_while(|it| may_take(it) && (2..=most).contains(&board[*it]));
        Vec::from_iter(run).into_iter().for_each(|it| self.take(&mut board, it, player));
        board
    }

    fn may_play(&self, board: &Board, player: usize, pit: usize) -> bool {
        let must_feed = !self.is_kalah && !self.has("no feeding") && is_bare(board, 1 - player);
        let feeds = || !is_bare(&self.sow_uril(*board, player, pit), 1 - player);
        side(player).contains(&pit) && board[pit] > 0 && (!must_feed || feeds())
    }

    fn uril(&self, board: &mut Board, player: usize, origin: usize) -> Option<usize> {
        *board = self.sow_uril(*board, player, origin);
        if board[12..].iter().any(|&it| it > 24 - i64::from(self.has("wins at 24"))) {
            return None;
        }
        let next = if is_bare(board, 1 - player) { player } else { 1 - player };
        if side(next).any(|it| self.may_play(board, next, it)) || self.has("no ending") {
            return Some(next);
        }
        sweep(board);
        None
    }
}

impl Examinee for Planted {
    fn ask(&mut self, question: &str) -> Result<String, String> {
        let asked: Value = serde_json::from_str(question).unwrap();
        let number = |it: &Value| it.as_u64().unwrap() as usize;
        let pit = |row, column| if row == 0 { column } else { 11 - column };
        let mut board: Board = [0; 14];
        for (row, column) in (0..12).map(|it| (it / 6, it % 6)) {
            board[pit(row, column)] = asked["board"][row][column].as_i64().unwrap();
            board[12 + row] = asked["stores"][row].as_i64().unwrap();
        }
        let (player, origin) =
            (number(&asked["turn"]), pit(number(&asked["move"][0]), number(&asked["move"][1])));
        if !self.may_play(&board, player, origin) {
            return Ok(json!({ "illegal": true }).to_string());
        }

        let next = if self.is_kalah {
            self.kalah(&mut board, player, origin)
        } else {
            self.uril(&mut board, player, origin)
        };
        if self.has("hangs") && next.is_none() && board[12..].iter().all(|&it| it < 25) {
            return Err("gave no answer".into());
        }
        let stores = [board[12], board[13]];
        if next.is_none() && self.has("winner before sweep") {
            sweep(&mut board);
        }
        let winner =
            (next.is_none() && stores[0] != stores[1]).then(|| usize::from(stores[1] > stores[0]));
        let rows = [0, 1].map(|row| Vec::from_iter((0..6).map(|column| board[pit(row, column)])));
        Ok(json!({ "board": rows, "stores": board[12..], "turn": next.unwrap_or(0), "over": next.is_none(), "winner": winner }).to_string())
    }

    fn end(&mut self) {}
}
