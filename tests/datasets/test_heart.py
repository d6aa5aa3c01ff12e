from classlib import heart_dictionary, load_heart


def test_matches_the_published_cleveland_data():
    heart = load_heart()
    assert heart.shape == (303, 14)
    first = [63, 1, "typical", 145, 233, 1, 2, 150, 0, 2.3, 3, 0, "fixed", "No"]
    assert heart.iloc[0].tolist() == first
    assert heart[["Age", "MaxHR", "Chol"]].sum().tolist() == [16495, 45331, 74748]
    assert heart["AHD"].value_counts().to_dict() == {"No": 164, "Yes": 139}
    assert heart.isna().sum().loc[lambda counts: counts > 0].to_dict() == {"Ca": 4, "Thal": 2}


def test_dictionary_explains_every_column():
    assert list(heart_dictionary().dropna().index) == list(load_heart().columns)
