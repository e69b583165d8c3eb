package routers

import (
	"io"
	"mime/multipart"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/helve/helve"
)

// @BasePath /api/v1

// Gin is a controller that is described for swag.
//
//helve:tool category=gin
type Gin struct{}

// Router returns the controller's routes.
func (g Gin) Router() http.Handler {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	api := router.Group("/api/v1", signIn)
	api.GET("/shops/:shop/orders", g.SearchOrders)
	api.POST("/orders", g.PlaceOrder())
	api.POST("/labels", g.UploadLabel)
	return router
}

func signIn(c *gin.Context) {
	if p, ok := helve.PrincipalFrom(c.Request.Context()); ok { // not c, which hides it
		c.Set("user", p.ID)
		return
	}
	gin.BasicAuth(gin.Accounts{"desk": "for tests"})(c)
}

// Filter is read from a query.
type Filter struct {
	States []string      `form:"state" binding:"dive,oneof=open paid"`
	Page   int           `form:"page,default=1" binding:"required,min=1"`
	Since  time.Time     `form:"since" time_format:"2006-01-02" time_utc:"1"`
	Within time.Duration `form:"within"`
	IDs    []int         `form:"ids" collection_format:"csv"`
}

// SearchOrders godoc
//
//	@Summary	Search orders
//	@Param		shop	path	int		true	"the shop"
//	@Param		filter	query	Filter	false	"what to look for"
//	@Router		/shops/{shop}/orders [get]
func (Gin) SearchOrders(c *gin.Context) {
	var filter Filter
	if c.BindQuery(&filter) == nil {
		c.JSON(http.StatusOK, gin.H{"shop": c.Param("shop"), "filter": filter, "user": c.GetString("user")})
	}
}

// Order is read from JSON.
type Order struct {
	Email string        `json:"email" binding:"required,email"`
	Price float64       `json:"price" binding:"required,gt=0"`
	Items []string      `json:"items" binding:"required,min=1,dive,len=3"`
	Hold  time.Duration `json:"hold" binding:"lte=1h"`
}

// PlaceOrder godoc
//
//	@Summary	Place an order
//	@Param		order	body	routers.Order	true	"the order"
//	@Router		/orders [post]
func (Gin) PlaceOrder() gin.HandlerFunc {
	return func(c *gin.Context) {
		var order Order
		if c.BindJSON(&order) == nil {
			c.String(http.StatusCreated, "%v for %v", order.Items, order.Hold)
		}
	}
}

// Label is read from a multipart form.
type Label struct {
	Copies int                   `form:"copies" binding:"required"`
	File   *multipart.FileHeader `form:"file" binding:"required"`
}

// UploadLabel godoc
//
//	@Summary	Upload a label
//	@Param		label	formData	Label	true	"the label"
//	@Router		/labels [post]
func (Gin) UploadLabel(c *gin.Context) {
	var label Label
	if c.Bind(&label) != nil {
		return
	}
	if file, err := label.File.Open(); err == nil {
		defer file.Close()
		content, _ := io.ReadAll(file) // it is in memory
		c.String(http.StatusOK, "%d of %s", label.Copies, content)
	}
}
