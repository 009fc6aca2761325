from random import Random

import pytest

from robot.arm.feetech import packets, table
from robot.arm.feetech.packets import BROADCAST, LONGEST, Packet, Parser, has_slipped
from robot.arm.feetech.table import Alarm

GOAL = table.GOAL_POSITION.encode
POSITION_2048 = Packet(1, 0, b"\x00\x08")


@pytest.mark.parametrize(
    ("packet", "vector"),
    [
        (packets.ping(1), "FFFF010201FB"),
        (packets.read(1, table.MODEL.address, 2), "FFFF0104020302F3"),
        (packets.read(1, table.POSITION.address, 2), "FFFF0104023802BE"),
        (packets.read(6, table.POSITION.address, 2), "FFFF0604023802B9"),
        (packets.write(1, table.GOAL_POSITION.address, GOAL(2048)), "FFFF0105032A0008C4"),
        (packets.write(2, 31, table.HOMING_OFFSET.encode(-1000)), "FFFF0205031FE80BE3"),
        (Packet(1, 0x04, b"\x2a" + GOAL(2048)), "FFFF0105042A0008C3"),
        (Packet(BROADCAST, 0x05), "FFFFFE0205FA"),
        (packets.sync_read([1, 2], 56, 2), "FFFFFE0682380201023C"),
        (packets.sync_write(42, 2, {1: GOAL(2048), 2: GOAL(1023)}), "FFFFFE0A832A0201000802FF033B"),
    ],
)
def test_requests_are_those_of_the_makers_sdk(packet, vector):
    assert packet.encode() == bytes.fromhex(vector)


def test_replies_keep_their_error_bits_and_their_data():
    stream = "FFFF010200FC FFFF0104000903EE FFFF0604200008CD FFFF0104000008F2 FFFF020400FF03F7"
    replies = Parser().feed(bytes.fromhex(stream))
    assert [(each.servo_id, each.code, int.from_bytes(each.data, "little")) for each in replies] == [
        (1, 0, 0),
        (1, 0, 777),
        (6, Alarm.OVERLOAD, 2048),
        (1, 0, 2048),
        (2, 0, 1023),
    ]


def test_alarms_are_named_and_unknown_bits_are_kept():
    assert Alarm(0x35).names == ("voltage", "overheat", "overload")
    assert Alarm(0x35) == 0x35


def test_signed_values_are_sign_and_magnitude():
    assert table.LOAD.decode(b"\x64\x04") == -100
    assert table.POSITION.decode(b"\x05\x80") == -5
    for value in (-2047, -1, 0, 1, 2047):
        assert table.HOMING_OFFSET.decode(table.HOMING_OFFSET.encode(value)) == value


def test_what_does_not_fit_is_refused_with_the_range():
    for register, value, words in [
        (table.HOMING_OFFSET, 2048, "-2047 to 2047, not 2048"),
        (table.HOMING_OFFSET, -2048, "-2047 to 2047, not -2048"),
        (table.MIN_POSITION, -1, "0 to 65535, not -1"),
        (table.ID, 256, "0 to 255, not 256"),
    ]:
        with pytest.raises(ValueError, match=words):
            register.encode(value)
    with pytest.raises(ValueError, match="244 bytes at most"):
        Packet(1, 3, bytes(245)).encode()


def test_noise_like_a_long_header_does_not_hold_up_the_packet_behind_it():
    assert Parser().feed(bytes.fromhex("FFFF01F0") + POSITION_2048.encode()) == [POSITION_2048]


def test_data_like_a_packet_does_not_hide_the_packet_that_carries_it():
    outer, parser = Packet(2, 0, POSITION_2048.encode()), Parser()
    assert [each for byte in outer.encode() for each in parser.feed(bytes([byte]))][-1] == outer


def test_a_packet_that_adds_up_by_chance_after_gaining_or_losing_a_byte_is_noticed():
    sound, following = Packet(1, 0, b"\xff\x07\x10").encode(), Packet(2, 0, bytes(3)).encode()
    for damaged in (sound[:5] + sound[-1:] + sound[5:], sound[:5] + sound[6:]):
        shifted, intact = Parser().feed(damaged + following)
        assert shifted.encode() != sound
        assert has_slipped(shifted, damaged + following)
        assert not has_slipped(intact, damaged + following + b"\0")


def garbage(random):
    cut = Packet(random.randrange(7), 0, random.randbytes(31)).encode()[: random.randrange(36)]
    header = b"\xff\xff" + random.randbytes(random.randrange(3))
    return random.choice([b"", b"\xff" * random.randrange(9), random.randbytes(40), cut, header])


def test_fuzzing_finds_every_intact_packet_however_the_stream_is_cut():
    random = Random(0)
    for _ in range(300):
        sent, stream = [], b""
        for _ in range(8):
            data = bytes(random.choices(b"\xff\xff\x00\x02\x31", k=random.choice([0, 1, 2, 31, LONGEST - 6])))
            sent.append(Packet(random.randrange(255), random.randrange(256), data))
            stream += garbage(random) + garbage(random) + sent[-1].encode()
        parser, found, at = Parser(), [], 0
        while at < len(stream):
            step = random.choice([1, 2, 5, 37, 300])
            found += parser.feed(stream[at : at + step])
            at += step
            assert 0 <= parser.lacking(31) < 37
        in_order = iter(found)
        assert all(packet in in_order for packet in sent)
        assert all(packet.encode() in stream for packet in found)
        assert sorted(found) == sorted(Parser().feed(stream))
