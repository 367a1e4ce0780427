//! The rules of Super Six as formulas. Each can be filled down, and those of hands and holes to the right.

use super::addresses::{
    Addresses, DIE, FIRST_HAND, HEADING_ROW, PLAYER, START_ROW, STARTER_ROW, fixed, in_column, in_row,
};
use crate::report::xlsx::cell;

const NO_WINNER: &str = "Nobody has won in ";

/// What `Addresses::winner` gives when the rolls run out.
pub(super) fn no_winner(rolls: usize) -> String {
    format!("{NO_WINNER}{rolls} {}", if rolls == 1 { "roll" } else { "rolls" })
}

impl Addresses {
    pub fn winner(&self) -> String {
        let (win, rolls) = (self.winning_roll(), format!("COUNT({})", self.rolls(self.seat)));
        format!(
            r#"IF({}="","Check the starting player, names and sticks",IF(ISNUMBER({win}),INDEX({},{win}),"{NO_WINNER}"&{rolls}&IF({rolls}=1," roll"," rolls")))"#,
            fixed(START_ROW, self.next),
            self.rolls(PLAYER),
        )
    }

    pub fn winning_roll(&self) -> String {
        format!("MATCH(0,{},0)", self.rolls(self.left))
    }

    /// `MATCH` would not do: it ignores case, and takes `*` and `?` for wildcards.
    pub fn first_seat(&self) -> String {
        let (names, sticks) = (self.hands(HEADING_ROW), self.hands(START_ROW));
        let is_starter = format!("EXACT({names},{})", fixed(STARTER_ROW, DIE));
        format!(
            r#"IF(AND(SUMPRODUCT({is_starter}*1)=1,COUNTIF({sticks},">=1")=COLUMNS({sticks})),SUMPRODUCT({is_starter}*(COLUMN({names})-COLUMN({}))),"")"#,
            fixed(HEADING_ROW, DIE),
        )
    }

    pub fn die(&self, row: u32) -> String {
        format!(r#"IF({}="","",RANDBETWEEN(1,6))"#, in_column(row - 1, self.next))
    }

    pub fn seat(&self, row: u32) -> String {
        format!(r#"IF(ISNUMBER({}),{},"")"#, in_column(row, DIE), in_column(row - 1, self.next))
    }

    pub fn player(&self, row: u32) -> String {
        self.if_rolled(row, format!("INDEX({},1,{})", self.hands(HEADING_ROW), in_column(row, self.seat)))
    }

    pub fn change(&self, row: u32) -> String {
        let die = in_column(row, DIE);
        let holes = format!("{}:{}", in_column(row - 1, self.first_hole), in_column(row - 1, self.last_hole));
        self.if_rolled(row, format!("IF({die}=6,-1,IF(INDEX({holes},1,{die})=1,1,-1))"))
    }

    pub fn hand(&self, row: u32, column: u16) -> String {
        let own_seat = format!("COLUMNS({}:{})", fixed(HEADING_ROW, FIRST_HAND), in_row(HEADING_ROW, column));
        let (seat, change) = (in_column(row, self.seat), in_column(row, self.change));
        self.if_rolled(row, format!("{}+IF({seat}={own_seat},{change},0)", cell(row - 1, column)))
    }

    pub fn hole(&self, row: u32, column: u16) -> String {
        let (die, number, before) = (in_column(row, DIE), in_row(HEADING_ROW, column), cell(row - 1, column));
        self.if_rolled(row, format!("IF({die}={number},1-{before},{before})"))
    }

    pub fn cylinder(&self, row: u32) -> String {
        self.if_rolled(row, format!("{}+IF({}=6,1,0)", cell(row - 1, self.cylinder), in_column(row, DIE)))
    }

    pub fn left(&self, row: u32) -> String {
        let hands = format!("{}:{}", in_column(row, FIRST_HAND), in_column(row, self.last_hand));
        self.if_rolled(row, format!("INDEX({hands},1,{})", in_column(row, self.seat)))
    }

    pub fn next(&self, row: u32) -> String {
        let (left, die, seat) = (in_column(row, self.left), in_column(row, DIE), in_column(row, self.seat));
        let names = self.hands(HEADING_ROW);
        self.if_rolled(row, format!(r#"IF({left}=0,"",IF({die}=6,{seat},MOD({seat},COLUMNS({names}))+1))"#))
    }

    fn if_rolled(&self, row: u32, formula: String) -> String {
        format!(r#"IF({}="","",{formula})"#, in_column(row, self.seat))
    }
}
