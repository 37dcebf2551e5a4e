"""Schemes that group rows."""

CLUSTERERS = {
    "weka.clusterers.Canopy": "canopy",
    "weka.clusterers.Cobweb": "cobweb",
    "weka.clusterers.DBSCAN": "dbscan",
    "weka.clusterers.EM": "em",
    "weka.clusterers.FarthestFirst": "farthest_first",
    "weka.clusterers.FilteredClusterer": "filtered",
    "weka.clusterers.HierarchicalClusterer": "hierarchical",
    "weka.clusterers.MakeDensityBasedClusterer": "density",
    "weka.clusterers.SimpleKMeans": "kmeans.simple_kmeans",
    "wekalike.clusterers.SelfOrganizingMap": "self_organizing_map",
}
