from tests.support.clubs import client_of, in_short


def test_a_stables_page_leads_with_its_own_winners_best_first(guild):
    own = [guild.horse(name) for name in ("Ash", "Birch", "Cedar")]
    horses = [*own, guild.horse("Rival", by=guild.steward, stable=guild.rival_stable)]
    for positions in ([2, 1, 3, 4], [2, 1, 3, 4], [1, 2, 3, 4], [2, 3, 4, 1]):
        guild.run(horses, positions)
    page = client_of(guild.owner).get(guild.stable.get_absolute_url())
    assert [(horse.name, in_short(record)) for horse, record in page.context["leaders"]] == [
        ("Birch", "4: 2-1-1"),
        ("Ash", "4: 1-3-0"),
    ]
