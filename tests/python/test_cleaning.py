"""The SQL from raw posts to diseases, on one build of model-written rows."""

import pytest

CLEANED = {
    "html": ("", "<p>Is <b>A1c</b> &lt;7 or &gt;9 bad?</p><script>x()</script>", "Is A1c <7 or >9 bad?"),
    "bbcode": ("", "[quote=someone]their words[/quote][b]My[/b] words", "My words"),
    "markdown": ("", "> their words\n**See** [this](https://example.org/a) https://example.org/b", "See this"),
    "forms": ("", "請問醫生，ＣＴ　１０⁹正常嗎？", "请问医生,CT 10⁹正常吗?"),
    "title_first": ("头疼怎么办？", "头疼怎么办，三天了", "头疼怎么办,三天了"),
    "title_last": (
        "Why am I so tired?",
        "It has been weeks. Why am I so tired?",
        "Why am I so tired?\nIt has been weeks.",
    ),
    "title_only": ("Only a title", "Only a title", "Only a title"),
    "title_glued": ("", "晚上总是睡不着怎么办晚上总是睡不着怎么办，很累", "晚上总是睡不着怎么办,很累"),
    "form": (
        "",
        "病情描述（发病时间、主要症状）：咳嗽曾经治疗情况和效果：无想得到怎样的帮助：吃什么药",
        "咳嗽\n吃什么药",
    ),
    "markers": ("", "胃疼怎么办？无无", "胃疼怎么办?"),
    "fields": ("", "30+;未填写;腰疼;nan;nan", "30+;腰疼"),
    "no_marker": ("", "无痛胃镜有无风险", "无痛胃镜有无风险"),
}
STOCK = "本站内容仅供参考，不能作为诊断依据。"
SYMPTOMS = ["手麻", "脚肿", "耳朵响", "眼睛干", "牙出血", "背疼"]
DISEASES = {
    "specific": ("", "I have diabetes, T2D to be exact", ["type_2_diabetes"]),
    "primary_first": ("", "房颤三年,还有痛风", ["atrial_fibrillation", "gout"]),
    "primary_most": ("", "Gout once. Now asthma, asthma at night, asthma all day", ["asthma", "gout"]),
    "incidental": ("", "感冒以后得了心肌炎", ["myocarditis", "common_cold"]),
    "board": ("type2diabetes", "What do you have for breakfast?", ["type_2_diabetes"]),
    "text_over_board": ("type2diabetes", "My asthma is back", ["asthma"]),
    "denied": ("Asthma", "I do not have asthma", []),
    "user_disease": ("", "我得了蓝指病", ["blue_finger"]),
    "user_term": ("", "I have the sugars", ["diabetes"]),
}
LANGUAGES = {
    "zh": "HbA1c 7.2 mmol/L, LDL 3.1 正常吗",
    "en": "Metformin again?",
    "de": "Ich habe seit Tagen Schmerzen",
    "other": "Tengo dolor en el pecho por las noches, que hago",
    "unknown": "?!! 123",
}


@pytest.fixture(scope="module")
def built(module_home):
    home = module_home
    rows = [[name, "", "", "", "", title, body] for name, (title, body, _) in CLEANED.items()]
    rows += [[name, "", "", "", board, "", body] for name, (board, body, _) in DISEASES.items()]
    rows += [[name, "", "", "", "", "", body] for name, body in LANGUAGES.items()]
    for number, symptom in enumerate(SYMPTOMS):
        rows.append(
            [
                f"glued{number}",
                "",
                "",
                "",
                "",
                "",
                f"我有高血压已经很多年了。请问这种情况应该怎么治疗？{symptom}{STOCK}",
            ]
        )
        rows.append([f"signed{number}", "", "", "", "", "", f"Odd {number}.\nSent from my phone using an app"])
    rows += [
        ["only_stock", "", "", "", "", "", STOCK],
        ["first", "t", "", "ann_1", "", "", "Is this normal?"],
        ["copy", "", "", "bob_2", "", "", "is this NORMAL"],
        ["thanks1", "t", "first", "bob_2", "", "Re: x", "Thanks"],
        ["thanks2", "t", "first", "cy_3", "", "", "Thanks"],
        ["thanks3", "t", "first", "cy_3", "", "", "Thanks"],
        ["flat", "t", "", "cy_3", "", "", "[deleted]"],
        ["words", "", "", "", "", "", "吃蓝莓酵素粉以后心口疼 basically"],
    ]
    home.write("workspace/words.txt", "蓝莓酵素粉\t50 n\n", "gb18030")
    home.write("workspace/synonyms.txt", "胸口，心口\n")
    home.write("workspace/stop.txt", "Basically\n以后\n")
    home.write(
        "workspace/ills.csv",
        "disease,disease_group,name_zh,terms_en\nblue_finger,skin,蓝指病,\ndiabetes,,,the sugars\n",
    )
    home.configure(
        "text: {dictionaries: words.txt, synonyms: [synonyms.txt], stop_words: stop.txt, diseases: ills.csv}"
    )
    assert home.load([["post_id", "thread_id", "parent_id", "author", "board", "title", "body"], *rows]) == 0
    home.build("--select", "+posts", "+int_post_diseases")
    return home


def of_post(home, columns, post_id):
    return home.rows(f"select {columns} from marts.posts where post_id = ?", post_id)[0]


@pytest.mark.parametrize("name", CLEANED)
def test_text_is_cleaned(built, name):
    assert of_post(built, "text", name) == (CLEANED[name][2],)


def test_stock_phrases_go_and_members_own_repeated_words_stay(built):
    assert of_post(built, "text", "glued2") == ("我有高血压已经很多年了。请问这种情况应该怎么治疗?耳朵响",)
    assert of_post(built, "text", "signed1") == ("Odd 1.",)
    assert of_post(built, "text", "only_stock") == ("本站内容仅供参考,不能作为诊断依据。",)


@pytest.mark.parametrize("language", LANGUAGES)
def test_language_is_detected(built, language):
    assert of_post(built, "language", language) == (language,)


def test_duplicates_are_equal_openers_or_one_authors_equal_replies(built):
    pairs = built.rows("select post_id, duplicate_of from marts.posts where is_duplicate order by 1")
    assert pairs == [("copy", "first"), ("thanks3", "thanks2")]


def test_a_thread_has_one_opener_and_removed_posts_keep_their_place(built):
    assert built.column("select post_id from marts.posts where thread_id = 't' and is_opener") == ["first"]
    assert of_post(built, "is_removed, is_empty, position_in_thread", "flat") == (True, True, 5)


@pytest.mark.parametrize("name", DISEASES)
def test_diseases_are_found_with_the_primary_first(built, name):
    query = "select disease from intermediate.int_post_diseases where post_id = ? order by is_primary desc"
    assert built.column(query, name) == DISEASES[name][2]


def test_a_users_dictionary_synonyms_and_stop_words_apply(built):
    tokens = built.column("select tokens from intermediate.int_posts_tokenized where post_id = 'words'")
    assert tokens == [["吃", "蓝莓酵素粉", "胸口", "疼"]]
