import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport
import Testing

/// The rules for which copy of a record wins, with no database.
@Suite struct RecordMergeTests {
    /// A copy of one post.
    enum Copy: Sendable {
        case full(String?)
        case sparse(String?)
        /// A full copy whose text is a placeholder.
        case hidden
        case tombstone

        var record: Record {
            switch self {
            case .full(let text): post(["text": text.map(Cell.text) ?? .null], raw: "full \(text ?? "")")
            case .sparse(let text):
                post(["text": text.map(Cell.text) ?? .null], raw: "sparse \(text ?? "")", isPartial: true)
            case .hidden: post([:], raw: "hidden")
            case .tombstone: .tombstone(kind: .post, type: "", remoteID: "1")
            }
        }
    }

    /// A row after some copies. The first arrives on day 1, the next on day 2, and so on.
    private struct History {
        var row: RecordRow?
        var revisions: [String] = []

        init(_ copies: [Record]) {
            for (index, copy) in copies.enumerated() {
                let merge = RecordMerge(copy, values: copy.cells.map(Self.value), over: row, now: "day \(index + 1)")
                row = merge.row
                revisions += merge.revisions.map { "\($0.field): \($0.oldValue.text ?? "")" }
            }
        }

        subscript(key: String) -> SQLValue? {
            Kind.post.columns.firstIndex { $0.key == key }.flatMap { row?.columns[$0] }
        }

        private static func value(of cell: Cell) -> SQLValue? {
            switch cell {
            case .unmapped: nil
            case .null: .null
            case .text(let text): .text(text)
            case .integer(let number): .integer(number)
            case .record(let nested): SQLValue(Int(nested.remoteID))
            }
        }
    }

    private static func post(_ cells: [String: Cell], raw: String, isPartial: Bool = false) -> Record {
        record(.post, cells, raw: raw, isPartial: isPartial)
    }

    private static func record(_ kind: Kind, _ cells: [String: Cell], raw: String, isPartial: Bool = false) -> Record {
        Record(
            kind: kind, type: "", remoteID: "1", cells: kind.columns.map { cells[$0.key] ?? .unmapped },
            details: Details(), raw: ArraySlice(raw.utf8), isPartial: isPartial)
    }

    @Test(
        arguments: [
            ([.full("a"), .full("b")], "b", "full b", ["text: a"]),
            ([.full("a"), .full(nil)], nil, "full ", ["text: a"]),
            ([.full(nil), .full("b")], "b", "full b", []),
            (
                [.full("cr\u{FFFD}me br\u{FFFD}l\u{FFFD}e"), .full("crème brûlée")], "crème brûlée",
                "full crème brûlée", []
            ),
            ([.full("ask [redacted]"), .full("ask wren")], "ask wren", "full ask wren", []),
            ([.full("caf\u{FFFD} 1"), .full("café 2")], "café 2", "full café 2", ["text: caf\u{FFFD} 1"]),
            ([.full("a"), .sparse("b")], "a", "full a", []),
            ([.full(nil), .sparse("b")], "b", "full ", []),
            ([.full(nil), .sparse("b"), .full(nil)], "b", "full ", []),
            ([.sparse("a"), .sparse("b")], "b", "sparse b", []),
            ([.sparse("a"), .sparse(nil)], "a", "sparse ", []),
            ([.sparse("a"), .full("b")], "b", "full b", []),
            ([.full("a"), .hidden], "a", "hidden", []),
            ([.hidden], nil, "hidden", []),
            ([.full("a"), .hidden, .full("a")], "a", "full a", []),
            ([.full("a"), .tombstone], "a", "full a", []),
            ([.tombstone], nil, nil, []),
            ([.tombstone, .full("a")], "a", "full a", []),
            ([.full("a"), .tombstone, .full("b")], "b", "full b", ["text: a"]),
            ([.full(nil), .sparse("b"), .tombstone, .full(nil)], "b", "full ", []),
        ] as [([Copy], String?, String?, [String])])
    func theBetterCopyWins(copies: [Copy], text: String?, raw: String?, revisions: [String]) {
        let history = History(copies.map(\.record))
        #expect(history["text"] == SQLValue(text))
        #expect(history.row?.raw == SQLValue(raw))
        #expect(history.revisions == revisions)
    }

    @Test(
        arguments: [
            ([.full("a")], nil, true),
            ([.tombstone], "day 1", false),
            ([.full("a"), .tombstone, .tombstone], "day 2", true),
            ([.full("a"), .tombstone, .full("a")], nil, true),
            ([.full("a"), .tombstone, .full("a"), .tombstone], "day 4", true),
            ([.full("a"), .tombstone, .sparse("a")], nil, true),
            ([.full("a"), .tombstone, .sparse(nil)], "day 2", true),
            ([.tombstone, .sparse("a")], nil, false),
        ] as [([Copy], String?, Bool)])
    func aRecordIsDeletedFromItsFirstTombstoneToItsNextRealCopy(copies: [Copy], deletedAt: String?, isFull: Bool) {
        let row = History(copies.map(\.record)).row
        #expect(row?.deletedAt == deletedAt)
        #expect(row?.isFull == isFull)
    }

    @Test(arguments: ["author", "repost_of", "quote_of"])
    func aLinkIsChangedButNeverCleared(key: String) {
        let linked = Self.post([key: .integer(7)], raw: "linked")
        #expect(History([linked, Self.post([key: .null], raw: "bare")])[key] == .integer(7))
        #expect(History([linked, Self.post([key: .integer(8)], raw: "moved")])[key] == .integer(8))
    }

    @Test(arguments: [("title", true), ("creator", true), ("description", true), ("image_url", false)])
    func anEditToAnItemsWordsIsARevision(key: String, isKept: Bool) {
        let copies = ["old", "new"].map { Self.record(.item, [key: .text($0)], raw: $0) }
        #expect(History(copies).revisions == (isKept ? ["\(key): old"] : []))
    }

    @Test func theSameJSONMappedAnotherWayIsNoRevision() {
        let history = History(["old", "new"].map { Self.post(["text": .text($0)], raw: "same") })
        #expect(history["text"] == .text("new"))
        #expect(history.revisions == [])
    }
}
