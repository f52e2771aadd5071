"""The Universal Dependencies treebanks that can be downloaded by their code."""

RELEASE = "r2.10"

# A language's code and name, then its treebanks. Those distributed without their words are absent.
_LANGUAGES = """
    af Afrikaans AfriBooms; akk Akkadian PISANDUB RIAO; am Amharic ATT; ar Arabic PADT PUD;
    be Belarusian HSE; bg Bulgarian BTB; bho Bhojpuri BHTB; bm Bambara CRB; br Breton KEB;
    bxr Buryat BDT; ca Catalan AnCora; ckt Chukchi HSE; cop Coptic Scriptorium;
    cs Czech CAC CLTT FicTree PDT PUD; cu Old_Church_Slavonic PROIEL; cy Welsh CCG; da Danish DDT;
    de German GSD HDT LIT PUD; el Greek GDT; en English Atis EWT GUM LinES ParTUT PUD;
    es Spanish AnCora GSD PUD; et Estonian EDT EWT; eu Basque BDT; fa Persian PerDT Seraji;
    fi Finnish FTB OOD PUD TDT; fo Faroese FarPaHC OFT;
    fr French FQB GSD ParisStories ParTUT PUD Rhapsodie Sequoia; fro Old_French SRCMF;
    ga Irish IDT TwittIrish; gd Scottish_Gaelic ARCOSG; gl Galician CTG TreeGal; got Gothic PROIEL;
    grc Ancient_Greek Perseus PROIEL; gv Manx Cadhan; hbo Ancient_Hebrew PTNK;
    he Hebrew HTB IAHLTwiki; hi Hindi HDTB PUD; hr Croatian SET; hsb Upper_Sorbian UFAL;
    hu Hungarian Szeged; hy Armenian ArmTDP; id Indonesian CSUI GSD PUD;
    is Icelandic IcePaHC Modern PUD; it Italian ISDT MarkIT ParTUT PoSTWITA PUD TWITTIRO VIT;
    ja Japanese GSD GSDLUW PUD; jv Javanese CSUI; kk Kazakh KTB; kmr Kurmanji MG;
    ko Korean GSD Kaist PUD; kpv Komi_Zyrian IKDP Lattice; la Latin ITTB LLCT Perseus PROIEL UDante;
    lij Ligurian GLT; lt Lithuanian ALKSNIS HSE; lv Latvian LVTB; lzh Classical_Chinese Kyoto;
    mr Marathi UFAL; mt Maltese MUDT; myv Erzya JR; nl Dutch Alpino LassySmall;
    no Norwegian Bokmaal Nynorsk; orv Old_East_Slavic Birchbark; pcm Naija NSC;
    pl Polish LFG PDB PUD; pt Portuguese Bosque GSD PUD; quc Kiche IU;
    ro Romanian Nonstandard RRT SiMoNERo; ru Russian GSD PUD SynTagRus Taiga;
    sa Sanskrit UFAL Vedic; sk Slovak SNK; sl Slovenian SSJ SST; sme North_Sami Giella;
    sq Albanian TSA; sr Serbian SET; sv Swedish LinES PUD Talbanken; ta Tamil MWTT TTB;
    te Telugu MTG; th Thai PUD; tl Tagalog TRG Ugnayan;
    tr Turkish Atis BOUN FrameNet GB IMST Kenet Penn PUD Tourism; ug Uyghur UDT; uk Ukrainian IU;
    ur Urdu UDTB; vi Vietnamese VTB; wo Wolof WTB; yo Yoruba YTB; yue Cantonese HK;
    zh Chinese CFL GSD GSDSimp HK PUD
"""

TREEBANKS = {
    f"{code}_{treebank.lower()}": f"UD_{language}-{treebank}"
    for code, language, *treebanks in map(str.split, _LANGUAGES.split(";"))
    for treebank in treebanks
}
"""The repository of each treebank, by its code: ``en_ewt`` is ``UD_English-EWT``."""

# Training sets too large for one file.
TRAINING_PARTS = {
    "cs_pdt": ("train-c", "train-l", "train-m", "train-v"),
    "de_hdt": ("train-a-1", "train-a-2", "train-b-1", "train-b-2"),
    "ru_syntagrus": ("train-a", "train-b", "train-c"),
}
