from sklearn.tree import DecisionTreeRegressor

# Before version 1.10 there are no categories to import. `.ci/run` also runs on the newest.
if "categorical_features" not in DecisionTreeRegressor().get_params():
    collect_ignore = ["test_imported_categories.py"]
