from stables.selectors import head_to_head


def test_only_standing_races_that_both_ran_in_are_counted(guild):
    ash, elm, oak = guild.horse(), guild.horse(stable=guild.rival_stable), guild.horse()
    for positions in ([1, 2, 3], [3, 2, 1], [1, 1, 3], [None, 1, 2]):
        guild.run([ash, elm, oak], positions)
    guild.void(guild.run([ash, elm]))
    guild.run([ash, oak])
    horses = head_to_head.compare(ash, elm, 2)
    assert [(own.position, rival.position) for own, rival in horses.pop("meetings")] == [(None, 1), (1, 1)]
    assert horses == {"met": 4, "ahead": 1, "behind": 2, "level": 1}

    stables = head_to_head.compare(guild.stable, guild.rival_stable)
    assert [meeting.own.position for meeting in stables.pop("meetings")] == [2, 1, 1, 1]
    assert stables == {"met": 4, "ahead": 2, "behind": 1, "level": 1}
    assert head_to_head.compare(ash, guild.horse())["met"] == 0
