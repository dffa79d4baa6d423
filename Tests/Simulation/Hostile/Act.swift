/// A way in which the provider, or the machine that talks to it, misbehaves for a while.
package enum Act: String, CaseIterable, Sendable {
    // Odd records.

    /// A post is dated over a year ahead.
    case futureRecord
    /// A post has an id far above all that will follow it.
    case outsizedID
    /// Up to two pages of records have no id.
    case missingIDs
    /// Each page has an advert, which the descriptor skips, with an id and a time that fit nowhere.
    case adverts
    /// Each page is shuffled.
    case outOfOrder
    /// A post is listed only long after it was made, below newer ones.
    case backdated
    /// An old record is shown first or last on the first page.
    case pinned
    /// Later pages show a record of an earlier page again.
    case repeated

    // Lists that are not what they seem.

    /// One page has no records. Where pages are linked, it still leads on to the next.
    case emptyPage
    /// The list is empty and its total is 0, as when a person hides it. The profile still counts it.
    case emptyList
    /// The list ends at some record.
    case earlyEnd
    /// Only the newest so many records are listed.
    case cap
    /// The last page is followed by empty pages, by itself or by the top of the list, for ever.
    case endless
    /// No reply says where its next page is.
    case noNextLink
    /// Every page with a certain record fails.
    case failingPage
    /// An expired cursor gets an empty last page in place of an error.
    case deadCursor

    // Worse copies.

    /// Some records come as tombstones.
    case blankRecord
    /// Some records come with a placeholder for their text, and without the post that they quote.
    case placeholder

    // The account and the machine.

    /// One request gets a 401.
    case strayRefusal
    /// Every token gets a 401.
    case refusal
    /// Every request gets an HTML page, mostly as a 401 or 403.
    case blockPage
    /// The machine's clock is hours, weeks or a year ahead or behind.
    case clockJump
    /// The machine is offline after the first few requests of each run.
    case brieflyOnline

    /// Whether a provider may keep it up for good, and so through the calm.
    var mayLast: Bool {
        switch self {
        case .futureRecord, .outsizedID, .missingIDs, .adverts, .outOfOrder, .repeated, .cap, .noNextLink, .blankRecord,
            .placeholder:
            true
        default: false
        }
    }

    var isPlayedOnAList: Bool { ![.strayRefusal, .refusal, .blockPage, .clockJump, .brieflyOnline].contains(self) }

    /// Whether a provider could do this to such a list, and still keep to its own way of paging.
    func suits(_ style: ListStyle) -> Bool {
        switch self {
        case .futureRecord: style.isTimeline
        case .outsizedID: style.kind == .sinceTimeline && !style.marksAreTimes
        case .backdated: style.isTimeline && !style.isPositional
        // An offset counts the rows served, so there a row that takes up no place would break the count.
        case .adverts, .pinned, .repeated: style.paging != .offset
        case .noNextLink, .deadCursor: style.linksPages
        default: true
        }
    }
}
