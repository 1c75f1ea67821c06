"""The message itself, whose parts carry the taints that the flow analysis looks for."""

from compactlint.clients.replies.objects import guarded, open_record
from compactlint.flow.blocks import BLOCK_TYPE
from compactlint.flow.exchange import Exchange
from compactlint.interp.guards import ALWAYS, NEVER, fresh
from compactlint.interp.machine import Machine
from compactlint.interp.sequences import FIRST
from compactlint.interp.taints import Kind
from compactlint.interp.values import Entry, Items, Known, Record, Unknown, Value, either, record
from compactlint.model.taints import Part


class Message:
    """The parts of one reply. SDKs make objects of them; raw HTTP and frameworks leave them plain."""

    def __init__(self, machine: Machine, exchange: Exchange, *, as_objects: bool = False) -> None:
        self.machine, self.exchange, self._as_objects = machine, exchange, as_objects
        self.compacted = exchange.compacted.given(machine.when)
        self.answers = ~self.compacted if self._pauses() else ALWAYS
        self.calls_tool = self.answers & fresh()
        self.text = exchange.part(Part.TEXT)
        self.text.facts.truth = fresh()
        exchange.summary.taints = exchange.taint(Part.SUMMARY)
        self.block = self.block_with(exchange.summary)
        self.text_block = self.typed("TextBlock", type=Known("text"), text=self.text, citations=Unknown(None))
        self.tool_block = self.tool_block_with(exchange.part(Part.TOOL_CALL))
        self.stop_reason = self._stop_reason()
        self.usage = self._usage()
        self.content = self._content()
        self.whole = self._open(
            "Message", role=Known("assistant"), content=self.content, stop_reason=self.stop_reason, usage=self.usage
        )
        if as_objects:
            self.whole.entries["parsed_output"] = Entry(Unknown(None, self.text.taints))
        exchange.wholes.update((self.whole, self.usage, self.stop_reason))

    def typed(self, class_name: str, /, **values: Value) -> Record:
        """An object of one of the SDK's classes, or the plain mapping that stands for it."""
        made = record(None, **values)
        made.class_name = class_name if self._as_objects else ""
        return made

    def block_type(self, name: str = BLOCK_TYPE) -> Known:
        return Known(name, None, self.exchange.taint(Part.BLOCK_TYPE))

    def block_with(self, summary: Value) -> Record:
        return self.typed(
            "CompactionBlock",
            type=self.block_type(),
            content=summary,
            signature=self.exchange.part(Part.SIGNATURE) if self.exchange.is_on_demand else Known(None),
            encrypted_content=Unknown(None),
            tool_changes=Unknown(None),
        )

    def tool_block_with(self, tool_input: Value) -> Record:
        call_id = self.exchange.part(Part.TOOL_CALL)
        return self.typed("ToolUseBlock", type=Known("tool_use"), id=call_id, name=Unknown(None), input=tool_input)

    def _open(self, class_name: str, /, **values: Value) -> Record:
        return open_record(class_name if self._as_objects else "", **values)

    def _pauses(self) -> bool:
        edits = self.exchange.request.edits
        return any(edit.when.implies(edit.option("pause_after_compaction").equals(True)) for edit in edits)

    def _content(self) -> Items:
        blocks = [(self.compacted, self.block)]
        if not self.exchange.is_on_demand:
            blocks += [(self.answers, self.text_block), (self.calls_tool, self.tool_block)]
        content = guarded(*blocks)
        first = self.block_with(self.exchange.summary)
        first.is_watched = True
        content.entries[FIRST] = Entry(first)
        return content

    def _stop_reason(self) -> Value:
        taints = self.exchange.taint(Part.STOP_REASON)
        ordinary = Unknown(None, taints)
        ordinary.facts.truth = ALWAYS
        if self.answers is ALWAYS and not self.exchange.is_on_demand:
            return ordinary
        ordinary.facts.equals["compaction"] = NEVER
        return either(self.compacted, Known("compaction", None, taints), ordinary)

    def _usage(self) -> Record:
        pass_type = Known(BLOCK_TYPE, None, self.exchange.taint(Part.BLOCK_TYPE, Part.PASS_TYPE))
        compaction = self._counts(Part.PASS_COUNT, Part.PASS_COUNT, type=pass_type)
        message = self._counts(Part.INPUT_COUNT, Part.OUTPUT_COUNT, type=Known("message"))
        iterations = guarded((self.compacted, compaction), (ALWAYS, message))
        return self._counts(Part.INPUT_COUNT, Part.OUTPUT_COUNT, iterations=iterations)

    def _counts(self, of_input: Kind, of_output: Kind, **others: Value) -> Record:
        part = self.exchange.part
        return self._open("Usage", **others, input_tokens=part(of_input), output_tokens=part(of_output))
